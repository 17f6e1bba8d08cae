package web

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/session"
)

func TestRunsGoOnWithoutTheirTabs(t *testing.T) {
	s := newSite(t)
	release := make(chan struct{})
	s.model.Plan(aitest.Reply{Content: ai.TextContents("slow answer"), Wait: release}, aitest.Say("quick answer"))
	slow := s.newSession()
	b := s.open(slow)
	b.fill("#editor", "slow question")
	b.sees("#moving", "slow answer")
	b.visit(s.newSession())
	b.say("quick question", "quick answer")
	b.sees("#recent a:has(.running)", "slow question")
	close(release)
	b.lacks("#recent a:has(.running)", "")

	s.write(".pi/APPEND_SYSTEM.md", "house rules")
	s.post(s.stored("unsure")+"wake", nil)
	b.sees("#recent a:has(.asking)", "unsure")
	b.visit(slow)
	b.sees("#settled", "slow answer")
}

func TestAMoveInTheTreeOutlastsTheLiveSession(t *testing.T) {
	for _, letGo := range []string{"release", "close"} {
		s := newSite(t)
		store := s.terminal("trunk", "trunk answer", "regret", "regretted")
		must(0, store.Close())
		address := sessionURL(store.Path())
		s.post(address+"branch", url.Values{"entry": {store.Entries()[2].ID()}})
		if letGo == "close" {
			s.server.pool.Remove(s.server.pool.Sessions()[0])
		} else {
			s.post(address+"release", nil)
		}
		_, page := s.get(address)
		if wantIn(t, page, "trunk answer", "not regretted"); session.InUse(store.Path()) {
			t.Errorf("the file is held after a %s", letGo)
		}
	}
}

func TestAnOpenQuestionOfTrustDoesNotHoldTheSession(t *testing.T) {
	s := newSite(t)
	s.write(".pi/APPEND_SYSTEM.md", "house rules")
	address := s.stored("hello")
	s.post(address+"wake", nil)
	sess := s.server.pool.Sessions()[0]
	eventually(t, "the question", func() bool { return len(sess.Questions()) == 1 })
	if status, body := s.post(address+"release", nil); status != http.StatusOK || session.InUse(sess.Path()) {
		t.Fatalf("status %d: %s", status, body)
	}
	eventually(t, "the question to go", func() bool { return len(sess.Questions()) == 0 })
}

func TestEditorTextWaitsForItsPage(t *testing.T) {
	s := newSite(t, withExtension(func(_ context.Context, api *harness.API) error {
		s := api.Session()
		api.RegisterCommand(harness.Command{Name: "handoff", Run: func(ctx context.Context, _ string) error {
			err := s.NewSession(ctx, "", nil)
			s.Show(&harness.EditorText{Text: "carry on with the cart"})
			return err
		}})
		return nil
	}))
	address := s.stored("hello")
	b := s.open(address)
	b.fill("#editor", "/handoff")
	b.leaves(address)
	b.sees("#editor", "carry on with the cart")
}

func TestTheTerminalsCommandsAreNoPrompts(t *testing.T) {
	s := newSite(t)
	s.write(".pi/APPEND_SYSTEM.md", "house rules")
	s.write("../agent/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidy up\n---\nSweep the floor.")
	b := s.open(s.newSession())
	b.click(".question button", "Do not trust")
	for _, command := range [][3]string{
		{"/thinking\nlow", ".event", "Thinking: low"},
		{"/model deep:high", ".event", "Thinking: high"},
		{"/name ", ".notice", "has no name"},
		{"/quit", "#toast", "only in the terminal"},
		{"/session", ".notice", ".jsonl"},
		{"/trust", ".question", "APPEND_SYSTEM.md"},
	} {
		b.fill("#editor", command[0])
		b.sees(command[1], command[2])
	}
	b.click(".question button", "Trust once")
	b.lacks("#buttons", "Stop")
	b.say("/skill:tidy the hall", "done")
	b.sees(".user details:not([open])", "Sweep the floor.")
	b.sees("#heading", "/skill:tidy the hall")
	b.sees("#recent", "/skill:tidy")
	if wantIn(t, s.lastRequest(), "house rules"); len(s.model.Requests()) != 1 {
		t.Errorf("the model got %d requests", len(s.model.Requests()))
	}
}

func TestALongCommandIsSentOnceAndShowsItsEnd(t *testing.T) {
	s := newSite(t)
	b := s.open(s.newSession())
	b.fill("#editor", "!seq 200; sleep 600")
	b.sees(".tool.running .output", "199")
	b.until("document.querySelector('.tool.running .output').scrollTop > 1000")
	b.run(chromedp.Reload())
	b.click("#stop", "")
	b.sees(".tool.failed", "stopped")
	b.until("document.querySelector('#editor').value === ''")
}

func TestContextShowsAfterARunAndForATerminalsSession(t *testing.T) {
	s := newSite(t)
	release := make(chan struct{})
	s.model.Plan(aitest.Reply{Content: ai.TextContents("late answer"), Wait: release})
	s.write("AGENTS.md", payload)
	address := s.newSession()
	s.post(address+"send", url.Values{"text": {payload}})
	b := s.open(address + "context")
	b.sees("#content", "when the run ends")
	close(release)
	b.sees(".parts", "late answer")
	b.unharmed(".parts pre")
	b.sees(".parts .from", "AGENTS.md")

	terminal := s.terminal("typed in a terminal")
	b.visit(sessionURL(terminal.Path()) + "context")
	b.sees(".parts", "typed in a terminal")
	if len(s.model.Requests()) != 1 || strings.Count(string(must(os.ReadFile(terminal.Path()))), "\n") != 2 {
		t.Error("looking at the context sent or stored something")
	}
}
