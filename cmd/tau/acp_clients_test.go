//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/dev/testenv"
)

// clientWorld has a model that edits a file, tries to remove a folder and starts a long command, in three
// turns. It also returns a program that is tau acp, and that records what goes in and out of it.
func clientWorld(t *testing.T) (w *world, agent string) {
	t.Helper()
	w = newWorld(t, aitest.Call("edit", editOldToNew), aitest.Say("Edited."), aitest.Call("bash", `{"command":"rm -rf kept"}`), aitest.Say("Kept."),
		aitest.Call("bash", `{"command":"echo so$((1+1))far; sleep 600"}`))
	w.write("f.txt", "old\n")
	w.write("kept/f", "")
	agent = w.write(filepath.Join(w.home, "agent"), fmt.Sprintf(`#!/bin/sh
tee -a "$HOME/in" | %s acp -e builtin:permission-gate | tee -a "$HOME/out"`, proc.Quote(w.command().Path)))
	if err := os.Chmod(agent, 0o700); err != nil {
		t.Fatal(err)
	}
	return w, agent
}

func (w *world) client(program string, args ...string) *exec.Cmd {
	cmd := w.command(args...)
	cmd.Path, cmd.Args[0] = program, program
	return cmd
}

// checkExchange validates what the latest client and Tau said to each other, and returns Tau's part.
func (w *world) checkExchange() string {
	w.t.Helper()
	in, out := w.read(filepath.Join(w.home, "in")), w.read(filepath.Join(w.home, "out"))
	for _, pair := range [][2]string{{in, out}, {out, in}} {
		asked := map[string]string{}
		for line := range strings.Lines(pair[0]) {
			if strings.Contains(line, `"method":`) {
				request := decodeACP(w.t, []byte(line), nil)
				asked[string(request.ID)] = request.Method
			}
		}
		for line := range strings.Lines(pair[1]) {
			decodeACP(w.t, []byte(line), asked)
		}
	}
	w.write(filepath.Join(w.home, "in"), "")
	w.write(filepath.Join(w.home, "out"), "")
	return out
}

func (w *world) checkClientsWork(said string) {
	w.t.Helper()
	wantAll(w.t, said, `"fs/write_text_file"`, `"session/request_permission"`)
	wantAll(w.t, said, "The user did not allow this command")
	reasons := strings.Join(regexp.MustCompile(`end_turn|cancelled`).FindAllString(said, -1), " ")
	if w.read("f.txt") != "new\n" || w.read("kept/f") != "" || reasons != "end_turn end_turn cancelled" {
		w.t.Errorf("the file has %q, and the turns ended with %q", w.read("f.txt"), reasons)
	}
}

func TestACPWithTheTypeScriptSDK(t *testing.T) {
	node, acpx := testenv.Need(t, "node"), testenv.Need(t, "acpx") // The SDK is installed in the same node_modules.
	script, _ := filepath.Abs("testdata/acp-client.mjs")
	w, agent := clientWorld(t)
	if out, err := w.client(node, script, acpx, agent).CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("%v: %s", err, out)
	}
	w.checkClientsWork(w.checkExchange())
}

func TestACPWithAcpx(t *testing.T) {
	acpx := testenv.Need(t, "acpx")
	w, agent := clientWorld(t)
	var said string
	for _, turn := range [][2]string{{"--approve-all", "Edited."}, {"--deny-all", "Kept."}} {
		out, _ := w.client(acpx, "--agent", agent, turn[0], "exec", "go").CombinedOutput() // It fails when it has denied something.
		wantAll(t, string(out), turn[1])
		said += w.checkExchange()
	}

	var complaints bytes.Buffer
	waiting := w.client(acpx, "--agent", agent, "--format", "json", "exec", "wait")
	out, _ := waiting.StdoutPipe()
	waiting.Stderr = &complaints
	if err := waiting.Start(); err != nil {
		t.Fatal(err)
	}
	for lines, interrupted := bufio.NewScanner(out), false; lines.Scan(); {
		if strings.Contains(lines.Text(), "so2far") && !interrupted {
			interrupted = waiting.Process.Signal(os.Interrupt) == nil
		}
	}
	_ = waiting.Wait() // Its status tells of the interrupt.
	if w.checkClientsWork(said + w.checkExchange()); t.Failed() {
		t.Log(&complaints)
	}
}
