package web

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
)

func TestCompactAndACommandDuringARun(t *testing.T) {
	s := newSite(t)
	release := make(chan struct{})
	working := aitest.Call("read", map[string]string{"path": "README.md"})
	working.Content, working.Wait = append(ai.TextContents("working"), working.Content...), release
	s.model.Plan(working, aitest.Say("the gist"), aitest.Say("the gist"))
	b := s.open(s.stored("first", "A1"))
	b.fill("#editor", "go on")
	b.sees("#moving", "working")
	b.fillWith("#editor", "and then", chromedp.ModifierAlt)
	b.sees(".queued", "and then")
	b.fill("#editor", "!echo ran-$((1+1))")
	b.sees("#moving .tool.done", "ran-2")
	b.click(".more button", "Compact")
	b.sees(".notice", "when this turn is over")
	close(release)
	b.sees("#settled .aside", "the gist")
	b.sees("#settled .user", "and then")
	b.lacks("#buttons", "Stop")
	b.until("document.querySelectorAll('.item.shell').length === 1 && !document.querySelector('.error, .queued')")
	wantIn(t, s.lastRequest(), "the gist", "and then", `not "first"`)
}

func TestAFailedRequestShowsOneError(t *testing.T) {
	s := newSite(t)
	s.write("../agent/settings.json", `{"defaultProvider":"lab","defaultModel":"swift","retry":{"baseDelayMs":60}}`)
	broken := aitest.Fail("500 it broke")
	s.model.Plan(broken, broken, broken, broken, broken, aitest.Say("second try"))
	address := s.newSession()
	b := s.open(address)
	b.say("hello", "it broke")
	b.say("again", "second try")
	for range 2 {
		b.until("document.querySelectorAll('.error').length === 1")
		b.lacks("#log", "earlier message")
		b.visit(address)
	}
}

func TestJobsAreListedAndKilled(t *testing.T) {
	s := newSite(t)
	s.model.Plan(aitest.Call("bash", map[string]string{"command": "echo serving; sleep 600"}))
	b := s.open(s.newSession())
	b.fill("#editor", "serve it")
	b.sees(".tool.running .output", "serving")
	b.say("leave it running", "done")
	for _, step := range [][2]string{{"/jobs ", "sleep 600"}, {"/jobs log 1", "serving"}, {"/jobs kill 1", "was killed"}} {
		b.fill("#editor", step[0])
		b.sees(".notice", step[1])
	}
}

func TestARefusedKeyIsNamedWithItsRemedy(t *testing.T) {
	model := aitest.NewServer(aitest.Fail("401 Incorrect API key"))
	defer model.Close()
	s := newSite(t, func(o *harness.Options) { o.Provider = nil })
	s.write("../agent/models.json", strings.Replace(modelsJSON, labURL, model.URL, 1))
	s.write("../agent/auth.json", `{"lab":{"type":"api_key","key":"secret-saved"}}`)
	b := s.open(s.newSession())
	b.say("hello", "Incorrect API key")
	b.sees(".error", "The provider lab refused the key from auth.json. To go on, store an API key with /login")

	store := s.terminal("hello") // as Pi stores it
	must(store.AppendMessage(&ai.AssistantMessage{Provider: "groq", StopReason: ai.StopError, ErrorMessage: "401 Invalid key"}))
	b.visit(strings.TrimSuffix(sessionURL(store.Path()), "/"))
	b.sees(".error", "use /login groq")
	b.until("document.body.dataset.link === 'up'") // which takes the slash at the address's end
}
