package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/session"
)

// sees waits until the page at an address has a text.
func (s *site) sees(address, text string) {
	s.t.Helper()
	eventually(s.t, text, func() bool { _, page := s.get(address); return strings.Contains(page, text) })
}

func TestEveryCommandOfTheTable(t *testing.T) {
	const terminalOnly, goes = "only in the terminal", `"go":"/s/`
	// Each is in the response or, soon after, on the page. A command that is not listed only has to work.
	shows := map[string]string{
		"model": `value="lab/deep"`, "thinking": `value="high"`, "new": goes, "resume": `"go":"/p/`, "tree": "/tree", "compact": "Summary",
		"context": "/context", "settings": "/settings/", "scoped-models": "to cycle through", "fork": "/tree", "clone": goes,
		"name": "has no name", "session": "Tool calls</dt><dd>0<", "jobs": "job", "undrop": "No message has been dropped", "copy": terminalOnly, "export": "/export",
		"import": "name the session's file", "login": "/settings/", "logout": "/settings/", "trust": "Trust this project?",
		"reload": "Reloaded", "hotkeys": terminalOnly, "debug": "Wrote", "help": "try another way", "share": "GitHub", "quit": terminalOnly, "detach": terminalOnly,
	}
	for _, c := range command.All() {
		t.Run(c.Name, func(t *testing.T) {
			s := newSite(t)
			s.model.Plan(aitest.Say("Summary"))
			address := s.stored("first", "A1", "second", "A2")
			status, body := s.post(address+"send", url.Values{"text": {"/" + c.Name}})
			if want, listed := shows[c.Name]; !listed || !strings.Contains(body, want) {
				if status != http.StatusOK {
					t.Fatalf("status %d: %s", status, body)
				}
				s.sees(address, want)
			}
			if len(s.model.Requests()) > 0 && c.Name != "compact" {
				t.Error("it went to the model")
			}
		})
	}
}

func TestExtensionsHearOfEveryFork(t *testing.T) {
	for _, state := range []string{"viewed", "idle", "busy"} {
		var refuse atomic.Bool
		s := newSite(t, withExtension(func(_ context.Context, api *harness.API) error {
			harness.On(api, func(_ context.Context, e *hook.BeforeFork) error { e.Cancel = !refuse.Swap(true); return nil })
			return nil
		}))
		s.model.Plan(aitest.Hang("endless"))
		store := s.terminal("first", "A1", "second", "A2")
		must(0, store.Close())
		address, form := sessionURL(store.Path()), url.Values{"entry": {store.Entries()[2].ID()}}
		if state != "viewed" {
			s.post(address+"send", url.Values{"text": {map[string]string{"idle": "/name kept", "busy": "go on"}[state]}})
		}
		vetoed, _ := s.post(address+"fork", form)
		_, body := s.post(address+"fork", form)
		wantIn(t, fmt.Sprint(vetoed, body), "409", `"editor":"second"`, "not "+address)
		if held := session.InUse(store.Path()); held != (state == "busy") {
			t.Errorf("%s: the original is held: %v", state, held)
		}
	}
}

func TestTheFirstAnswerClosesAQuestion(t *testing.T) {
	s := newSite(t)
	s.write(".pi/mcp.json", `{"mcpServers": {"db": {"command": "npx", "args": ["db-server"]}}}`)
	address := s.newSession()
	s.sees(address, "npx db-server")
	id := s.server.pool.Sessions()[0].Questions()[0].ID
	s.post(address+"answer", url.Values{"id": {id}, "value": {"never"}})
	s.post(address+"answer", url.Values{"id": {id}, "value": {"always"}})
	s.post(address+"send", url.Values{"text": {"/name started"}})
	wantIn(t, s.read("../agent/trust.json"), "false", "not true")
}

func TestALoginGoesOnToAModel(t *testing.T) {
	s := newSite(t, func(o *harness.Options) { o.Provider = nil })
	s.write("../agent/settings.json", "{}")
	s.write("../agent/models.json", strings.Replace(modelsJSON, `"apiKey":"secret-in-models",`, "", 1))
	address := s.newSession()
	go func() {
		eventually(t, "the question", func() bool { return len(s.server.dialogs.Questions()) == 1 })
		s.server.dialogs.Answer(s.server.dialogs.Questions()[0].ID, "key")
	}()
	if status, body := s.post(s.project()+"settings/login", url.Values{"method": {"api_key lab"}}); status != http.StatusOK {
		t.Fatalf("status %d: %s", status, body)
	}
	wantIn(t, s.read("../agent/settings.json"), "defaultModel", "lab")
	s.sees(address, "lab/")
}
