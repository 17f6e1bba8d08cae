package web

import (
	"net/url"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

const withCheckpoints = `{"defaultProvider":"lab","defaultModel":"swift","extensions":["+builtin:checkpoints"]}`

func writes(path, content string) aitest.Reply {
	return aitest.Call("write", map[string]string{"path": path, "content": content})
}

func TestAForkOffersItsFiles(t *testing.T) {
	for _, state := range []string{"held", "viewed"} {
		t.Run(state, func(t *testing.T) {
			testenv.Need(t, "git")
			s := newSite(t)
			s.write("../agent/settings.json", withCheckpoints)
			s.model.Plan(writes("cart.go", "one\n"), aitest.Say("A1"), writes("cart.go", "two\n"), aitest.Say("A2"), aitest.Say("in the fork"))
			original := s.newSession()
			b := s.open(original)
			b.say("first", "A1")
			b.say("second", "A2")
			if state == "viewed" {
				s.post(original+"release", nil)
			}
			b.click(".user button", "new session")
			b.leaves(original)
			b.sees(".question .change .removed", "-two")
			b.lacks(".question", "diff --git")
			b.click(".question button", "Restore")
			b.hasDraft("second")
			wantIn(t, s.read("cart.go"), "one")
			b.say("another way", "in the fork")
			_, page := s.get(original)
			wantIn(t, page, "A2", "not in the fork")
		})
	}
}

func TestUndoGivesBackThePromptWithItsImages(t *testing.T) {
	testenv.Need(t, "git")
	s := newSite(t)
	s.write("../agent/settings.json", withCheckpoints)
	s.model.Plan(writes("cart.go", "one\n"), aitest.Say("A1"))
	b := s.open(s.stored("hello", "hi"))
	b.attach(3)
	b.say("like this", "A1")
	b.fill("#editor", "/undo")
	b.sees(".question .change .deleted", "deleted")
	b.click(".question button", "Take it back")
	b.hasDraft("like this", 3)
}

func TestAForkLeavesTheOriginalWhereItWasMoved(t *testing.T) {
	s := newSite(t)
	store := s.terminal("trunk", "trunk answer", "regret", "regretted")
	must(0, store.Close())
	address := sessionURL(store.Path())
	s.post(address+"branch", url.Values{"entry": {store.Entries()[1].ID()}})
	_, body := s.post(address+"fork", nil)
	wantIn(t, body, `"go"`, "not "+address)
	_, page := s.get(address)
	wantIn(t, page, "trunk answer", "not regretted")
}

func TestADroppedMessageStaysDroppedUntilItIsBroughtBack(t *testing.T) {
	s := newSite(t)
	address := s.stored("first", "a red herring", "second", "A2")
	b := s.open(address)
	awayAndBack := func(to string) {
		b.click(".tabs a", "Tree")
		b.click(".tree button", "a red herring")
		b.until("document.querySelector('#settled')")
		b.lacks("#settled", "A2")
		b.click(".tabs a", "Tree")
		b.click(".tree button", to)
		b.sees("#settled", to)
	}
	b.click(".tabs a", "Context")
	b.until("(e => (e?.click(), e))([...document.querySelectorAll('.parts details')].find(e => e.textContent.includes('herring')).querySelector('button'))")
	b.sees("#dropped", "a red herring")
	awayAndBack("A2")
	b.sees(".dropped", "a red herring")
	_, export := s.get(address + "export")
	wantIn(t, export, "Dropped from the context")
	b.say("!echo ran-$((1+1))", "ran-2")
	awayAndBack("echo ran")
	b.say("third", "done")
	wantIn(t, s.lastRequest(), "ran-2", "not herring")

	b.click(".dropped button", "Bring back")
	b.lacks(".dropped", "")
	s.model.Plan(aitest.Say("A4"))
	b.say("fourth", "A4")
	wantIn(t, s.lastRequest(), "a red herring")
	b.lacks("#log", "earlier message")
}
