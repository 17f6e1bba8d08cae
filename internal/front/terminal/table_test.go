package terminal

import (
	"testing"

	"github.com/tau/tau/internal/app/command"
)

func TestEveryCommandOfTheTable(t *testing.T) {
	shows := map[string]string{
		"model": "1M context", "thinking": "Higher levels", "new": "New session started", "resume": "Resume a session", "tree": "Session tree",
		"compact": "Nothing to compact", "context": "next request", "settings": "Screen mode", "scoped-models": "to cycle through",
		"fork": "A new session gets", "clone": "Cloned", "name": "has no name", "session": "Tool calls", "jobs": "job", "copy": "Copied",
		"export": "exported to", "import": "name the session's file", "login": "Log in", "logout": "No login is saved",
		"trust": "Trust this project?", "reload": "Reloaded", "hotkeys": "Keys", "help": "Good to know", "share": "GitHub", "debug": "Wrote", "undrop": "No message has been dropped", "detach": "not available",
	}
	for _, c := range command.All() {
		t.Run(c.Name, func(t *testing.T) {
			r := newRig(t)
			r.height = 120
			if r.start().turn("hi", "done").submit("/" + c.Name); c.Name == "quit" {
				<-r.exited
			} else if r.see(shows[c.Name]); r.shows("There is no command") || len(r.model.Requests()) != 1 {
				t.Errorf("it was not taken for a command:\n%s", r.screen())
			}
		})
	}
}
