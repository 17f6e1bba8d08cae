//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
)

// bareTerminal is a tau on a pseudo-terminal that keeps all output, and answers only the query that all terminals do.
type bareTerminal struct {
	*exec.Cmd
	w      *world
	master *os.File

	mu     sync.Mutex
	output []byte
}

func (w *world) onBareTerminal(columns int, args ...string) *bareTerminal {
	w.t.Helper()
	b := &bareTerminal{Cmd: w.command(args...), w: w}
	b.Env = append([]string{"TERM=xterm-256color"}, b.Env...)
	var err error
	if b.master, err = pty.StartWithSize(b.Cmd, &pty.Winsize{Cols: uint16(columns), Rows: 30}); err != nil {
		w.t.Fatal(err)
	}
	go func() {
		defer b.master.Close()
		for buffer := make([]byte, 64<<10); ; {
			n, err := b.master.Read(buffer)
			if err != nil {
				return
			}
			b.mu.Lock()
			b.output = append(b.output, buffer[:n]...)
			b.mu.Unlock()
			b.send(strings.Repeat("\x1b[?62c", bytes.Count(buffer[:n], []byte("\x1b[c"))))
		}
	}()
	return b
}

func (b *bareTerminal) send(keys string) { _, _ = b.master.WriteString(keys) }

func (b *bareTerminal) text() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.output)
}

func (b *bareTerminal) see(text string) *bareTerminal {
	b.w.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(b.text(), text); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.w.t.Fatalf("no %q in %.4000q", text, b.text())
		}
	}
	return b
}

// enter pastes a line, so that it is one whatever the timing, and sends it.
func (b *bareTerminal) enter(line string) { b.send("\x1b[200~" + line + "\x1b[201~\x1b[13u") }

func TestClientsComeAndGoAndNothingIsLostOrRepeated(t *testing.T) {
	const clients, steps = 200, 40
	var replies []aitest.Reply
	var effects string
	for step := range steps {
		reply := patiently(fmt.Sprintf(`until [ -e gate%d ] || [ ! -d "$PWD" ]; do sleep 0.05; done; echo %[1]d >> effects`, step))
		reply.Content = append(ai.TextContents(fmt.Sprintf("said-%d-once", step)), reply.Content...)
		replies, effects = append(replies, reply), effects+fmt.Sprintln(step)
	}
	w := newWorld(t, append(replies, aitest.Say("the answer"))...)
	id, random := w.inBackground("--tui-mode", "regular", "go"), rand.New(rand.NewPCG(17, 200))
	site := w.serveWeb()
	address := site.listed("go")
	page := site.follow(address)
	var stayed *bareTerminal
	for client := range clients {
		if client%(clients/steps) == 0 {
			w.write(fmt.Sprint("gate", client/(clients/steps)), "")
		}
		if random.IntN(10) == 0 { // A page comes, and goes in the middle of its first event.
			if response, err := site.client.Get(site.url + address + "events?cursor="); err == nil {
				response.Body.Close()
			}
		}
		b := w.onBareTerminal(40+random.IntN(100), "attach", id)
		b.see("\x1b[?2026l") // the end of a frame
		if stayed != nil {
			_ = stayed.Process.Signal(syscall.SIGCONT)
			if err := stayed.Wait(); err != nil {
				t.Fatalf("client %d, when another took over: %v: %q", client-1, err, stayed.text())
			}
		}
		switch stayed = nil; random.IntN(6) {
		case 0:
			b.enter("/detach")
			if err := b.Wait(); err != nil {
				t.Fatalf("client %d: %v: %q", client, err, b.text())
			}
		case 1:
			_ = b.Process.Signal(syscall.SIGSTOP)
			stayed = b
		case 2:
			stayed = b
		default:
			_ = b.Process.Signal([]os.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGHUP}[random.IntN(3)])
			_ = b.Wait()
		}
	}
	wantAll(t, w.run("wait", id).stdout, "the answer")
	shown := w.onBareTerminal(100, "attach", id).see("the answer").text()
	stored, settled := w.read(w.sessions()[0]), page(settledAs("the answer"))
	for step := range steps {
		if said := fmt.Sprintf("said-%d-once", step); strings.Count(shown, said) != 1 || strings.Count(stored, said) != 1 || strings.Count(settled, said) != 1 {
			t.Errorf("%s is shown %d times, stored %d times and on the page %d times", said, strings.Count(shown, said), strings.Count(stored, said), strings.Count(settled, said))
		}
	}
	if got := w.read("effects"); got != effects || len(w.model.Requests()) != steps+1 || len(w.sessions()) != 1 {
		t.Errorf("after %d requests, in %v, the effects are %q", len(w.model.Requests()), w.sessions(), got)
	}
}

func TestKillingTheFirstClientEndsTheRun(t *testing.T) {
	w := newWorld(t, patiently("echo $$ > pid; "+untilGo))
	b := w.onBareTerminal(80, "go")
	pid := w.pidIn("pid")
	_ = b.Process.Kill()
	_ = b.Wait()
	w.waitForEnd(pid)
	w.awaitNoneLive()
}

func TestAttention(t *testing.T) {
	otherCommands := regexp.MustCompile(`\x1b\][^\a\x1b]*\a`)
	for name, c := range map[string]struct {
		focus, setting string
		rings, titled  bool
	}{
		"unknown":    {"", "true", true, true},
		"elsewhere":  {"\x1b[I\x1b[O", "true", true, true},
		"looking":    {"\x1b[I", "true", false, true},
		"turned off": {"\x1b[O", "false", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, aitest.Say("the answer"))
			w.settings(`"tau":{"attention":` + c.setting + `}`)
			b := w.onBareTerminal(80).see("(mock)")
			b.send(c.focus)
			b.enter("go")
			b.see("the answer")
			w.run("wait", w.live()[0].ID)
			b.enter("/quit")
			output := b.see("tau --session").text()
			rang, titled := strings.Contains(otherCommands.ReplaceAllString(output, ""), "\a"), strings.Contains(output, filepath.Base(w.dir)+" · working\a")
			if err := b.Wait(); err != nil || rang != c.rings || titled != c.titled {
				t.Errorf("rang is %v and titled %v, with %v: %q", rang, titled, err, output)
			}
		})
	}
}
