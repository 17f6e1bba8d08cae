package web

import (
	"net/url"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

func TestUndoIsOfferedAndThenRestoresTheFiles(t *testing.T) {
	testenv.Need(t, "git")
	s := newSite(t)
	t.Setenv("PI_CODING_AGENT_DIR", s.agentDir)
	s.model.Plan(aitest.Call("write", map[string]string{"path": "README.md", "content": "# Market\n"}), aitest.Say("It is renamed"))
	address := s.stored("first", "A1")
	send := func(text string) { s.post(address+"send", url.Values{"text": {text}}) }
	answer := func(shown, value string) {
		s.sees(address, shown)
		s.post(address+"answer", url.Values{"id": {s.server.pool.Sessions()[0].Questions()[0].ID}, "value": {value}})
	}
	send("/cost")
	s.sees(address, "/session shows the tokens")
	send("/diff")
	answer("Turn on checkpoints?", "now")
	s.sees(address, "There is no checkpoint yet")
	send("rename it")
	s.sees(address, "It is renamed")
	eventually(t, "the run's end", func() bool { return s.server.pool.Sessions()[0].State().Activity == "" })
	send("/undo")
	answer("Take back “rename it”?", "Take it back, and restore the files")
	s.sees(address, "The prompt is taken back")
	wantIn(t, s.read("README.md"), "# Shop")
}
