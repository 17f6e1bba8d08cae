package session_test

import (
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

func TestASavedLeafIsWhereTheFileOpens(t *testing.T) {
	s, err := session.New(session.Options{Dir: t.TempDir()})
	check(t, err)
	var ids []string
	for range 3 {
		e, err := s.AppendMessage(&ai.UserMessage{})
		check(t, err)
		ids = append(ids, e.ID())
	}
	for moves, id := range []string{ids[0], "", ids[2], ids[1]} {
		check(t, s.SetLeaf(id))
		check(t, s.SaveLeaf())
		check(t, s.SaveLeaf())
		check(t, s.Close())
		s, err = session.Open(s.Path())
		check(t, err)
		if s.Leaf().ID() != id || len(s.Entries()) != len(ids)+moves+1 {
			t.Errorf("opened at %q with %d entries, want %q and one more for each move", s.Leaf().ID(), len(s.Entries()), id)
		}
		if roots := s.Tree(); len(roots) != 1 || len(roots[0].Children) != 1 {
			t.Errorf("the move to %q shows as a branch", id)
		}
	}
	check(t, s.Close())
}
