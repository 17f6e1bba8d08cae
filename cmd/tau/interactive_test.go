package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/dev/testenv"
)

// pane is an interactive shell in a private tmux server, in which $TAU is the program.
type pane struct {
	t      *testing.T
	socket string
}

func (w *world) openPane(env ...string) *pane {
	w.t.Helper()
	testenv.Need(w.t, "tmux")
	program, err := os.Executable()
	if err != nil {
		w.t.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	if err != nil {
		w.t.Fatal(err)
	}
	p := &pane{w.t, filepath.Join(dir, "s")}
	shell := "env -i"
	for _, variable := range append(append(env, w.env...), "TERM=tmux-256color", "PS1=shell> ", "HISTFILE=", "TAU="+program) {
		shell += " " + proc.Quote(variable)
	}
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", w.dir, shell+" "+testenv.Need(w.t, "bash")+" --norc")
	w.t.Cleanup(func() {
		p.tmux("kill-server")
		os.RemoveAll(dir)
	})
	return p.see("shell>")
}

func (p *pane) tmux(args ...string) string {
	p.t.Helper()
	output, err := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", p.socket}, args...)...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("tmux %q: %v: %s", args, err, output)
	}
	return string(output)
}

// see waits for a text on the screen or in its scrollback.
func (p *pane) see(text string) *pane {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		screen := p.tmux("capture-pane", "-p", "-J", "-S", "-500")
		if strings.Contains(screen, text) {
			return p
		} else if time.Now().After(deadline) {
			p.t.Fatalf("no %q on:\n%s", text, screen)
		}
	}
}

func (p *pane) press(keys ...string) *pane {
	p.t.Helper()
	p.tmux(append([]string{"send-keys"}, keys...)...)
	return p
}

func (p *pane) enter(line string) *pane { return p.press("-l", line).press("Enter") }

// checked starts tau, and has the shell say afterwards how it ended and whether the terminal's modes are as they were.
const checked = `before=$(stty -g); $TAU; echo "status $?, $(test $before = $(stty -g) && echo modes kept)"`

func TestTheTerminalIsGivenBack(t *testing.T) {
	for _, mode := range []string{"fullscreen", "regular"} {
		for name, c := range map[string]struct {
			end  func(*pane)
			want string
		}{
			"quit":   {func(p *pane) { p.press("C-d") }, "status 0, modes kept"},
			"signal": {func(p *pane) { p.enter("!kill -TERM $PPID") }, "status 143, modes kept"},
		} {
			t.Run(mode+" "+name, func(t *testing.T) {
				w := newWorld(t, aitest.Say(strings.Repeat("a line\n", 40)+"the answer"))
				w.settings(`"tuiMode": "` + mode + `"`)
				p := w.openPane().enter("echo earlier-$((1 + 1))").enter(checked).see("(mock) one").enter("hello").see("the answer")
				c.end(p)
				p.see(c.want).see("earlier-2").see("hello").see("tau --session")
				if flags := p.tmux("display-message", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}#{wrap_flag}"); flags != "0011\n" {
					t.Errorf("the alternate screen, mouse, cursor and wrap flags are %s", flags)
				}
			})
		}
	}
}

func TestSuspending(t *testing.T) {
	p := newWorld(t, aitest.Say("still here")).openPane().enter("$TAU").see("(mock) one")
	p.press("-l", "draft").see("draft").press("C-z").see("Stopped").enter("fg").see("draft").press("Enter").see("still here")
}

func TestCtrlCInTheExternalEditorIsNotForTau(t *testing.T) {
	p := newWorld(t, aitest.Say("still here")).openPane("EDITOR=echo editing; sleep 600; :").enter("$TAU").see("(mock) one")
	p.press("-l", "draft").see("draft").press("C-g").see("editing").press("C-c").see("the text is unchanged").press("Enter").see("still here")
}

func TestResumeFlagOpensThePicker(t *testing.T) {
	w := newWorld(t, aitest.Say("they have tusks"), aitest.Say("and whiskers"))
	w.run("-p", "about walruses")
	w.openPane().enter(`$TAU -r "what else?"`).see("about walruses").press("Enter").see("they have tusks").see("and whiskers")
}

func TestShrinkingInRegularModeRepeatsNothing(t *testing.T) {
	w := newWorld(t)
	p := w.openPane().enter("$TAU --tui-mode regular").see("ctrl+d quit")
	p.enter("!seq -f 'row%g.' 5").see("row5.")
	for _, size := range [][2]int{{60, 24}, {60, 12}, {31, 9}} {
		p.tmux("resize-window", "-x", fmt.Sprint(size[0]), "-y", fmt.Sprint(size[1]))
		rule := "\n" + strings.Repeat("─", size[0]) + "\n"
		p.see(rule).press("-l", "typed").see("typed").press("C-u")
		all := p.tmux("capture-pane", "-p", "-J", "-S", "-500")
		for text, want := range map[string]int{"τ Tau": 1, "row1.": 1, "row3.": 1, "row5.": 1, "\n─": 2} {
			if strings.Count(all, text) != want {
				t.Fatalf("at %v, %q is not there %d times:\n%s", size, text, want, all)
			}
		}
	}
}
