//go:build unix

package main

import (
	"bytes"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/app/sessionproc"
)

func TestMessagesInTheBackgroundStopAtTheFirstFailure(t *testing.T) {
	w := newWorld(t, aitest.Say("one is done"), aitest.Fail("two is refused"))
	id := w.inBackground("one", "two", "push it")
	wantAll(t, w.fail("wait", id), "two is refused")
	w.wantRequests(2)
	w.openPane().enter("$TAU attach " + id).see("\npush it")
}

func TestWaitKnowsOfASessionThatOnlyRanACommand(t *testing.T) {
	w := newWorld(t)
	w.extension("commands", `pi.registerCommand("fine", { handler() {} });
		pi.registerCommand("boom", { handler() { throw new Error("it broke"); } });`)
	fine, boom := w.inBackground("/fine"), w.inBackground("/boom", "go on")
	for _, live := range []bool{true, false} {
		w.run("wait", fine)
		if wantAll(t, w.fail("wait", boom), "it broke"); live {
			w.run("kill", fine, boom)
		}
	}
	w.wantRequests(0)
	wantAll(t, w.fail("wait", ""), "name one session")
}

func TestWaitDoesNotTakeANewSessionForTheEndOfTheRun(t *testing.T) {
	w := newWorld(t, aitest.Call("bash", map[string]string{"command": "true"}))
	w.extension("gate", askFirst+`pi.registerCommand("leave", { handler: (_, ctx) => ctx.newSession() });`)
	id := w.inBackground("the task")
	w.awaitLive("waiting", func(s sessionproc.Status) bool { return s.State == "waiting" })
	wantAll(t, w.run("ps").stdout, "the task")
	wait := w.command("wait", id)
	var out bytes.Buffer
	wait.Stdout, wait.Stderr = &out, nil
	warnings, _ := wait.StderrPipe()
	if err := wait.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = warnings.Read(make([]byte, 1000)) // It has found the session.
	s := w.serveWeb()
	s.post(s.listed("the task")+"send", "text", "/leave")
	if err := wait.Wait(); err == nil {
		t.Errorf("tau wait succeeded with %q", &out)
	}
}
