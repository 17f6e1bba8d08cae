package main

import (
	"path/filepath"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

// The tests of package web keep their sessions in the server. These have them in processes of their own.

// once presses a button that stays on the page.
func (b *tab) once(selector, text string) *tab {
	return b.until("(e => (e?.click(), e))(" + elementWith(selector, text) + ")")
}

func (b *tab) say(prompt, answer string) *tab {
	return b.send(prompt).see("#settled", answer).lacks("#buttons", "Stop")
}

func TestAForkFromThePageOffersItsFiles(t *testing.T) {
	testenv.Need(t, "git")
	for _, state := range []string{"live", "stored"} {
		t.Run(state, func(t *testing.T) {
			write := func(content string) aitest.Reply {
				return aitest.Call("write", map[string]string{"path": "cart.go", "content": content})
			}
			w := newWorld(t, write("one\n"), aitest.Say("A1"), write("two\n"), aitest.Say("A2"), aitest.Say("in the fork"))
			cart := w.write(filepath.Join(w.dir, "cart.go"), "none\n")
			s := w.serveWeb("-e", "builtin:checkpoints")
			original := s.newSession()
			b := s.openTab(original).say("first", "A1").say("second", "A2")
			if state == "stored" {
				s.post(original + "release")
			}
			b.once(".user button", "new session").see(".question .change .added", "+none").click(".question button", "Restore")
			b.until("document.querySelector('#editor').value === 'first'").lacks("#buttons", "Stop").say("another way", "in the fork")
			wantAll(t, w.read(cart), "none")
			wantNone(t, s.get(original), "in the fork")
		})
	}
}

func TestThePageWorksBesideARun(t *testing.T) {
	release := make(chan struct{})
	working := aitest.Call("bash", map[string]string{"command": "echo serving; sleep 600"})
	working.Content, working.Wait = append(ai.TextContents("working"), working.Content...), release
	w := newWorld(t, aitest.Say("A1"), working, aitest.Say("the gist"), aitest.Say("the gist"))
	w.settings(`"compaction": {"keepRecentTokens": 1}`)
	s := w.serveWeb()
	b := s.openTab(s.newSession()).say("first", "A1").send("go on").see("#moving", "working")
	b.send("!echo ran-$((1+1))").see("#moving .tool.done", "ran-2")
	b.send("/compact ").see(".notice", "when this turn is over")
	close(release)
	b.see(".tool.running .output", "serving").send("leave it running").see("#settled .aside", "the gist").lacks("#buttons", "Stop")
	b.send("/jobs ").see(".notice", "sleep 600").send("/jobs kill 1").see(".notice", "was killed")
	wantAll(t, w.sent(), "the gist", "leave it running")
}
