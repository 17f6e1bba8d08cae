package session

import (
	"slices"
	"time"

	"github.com/tau/tau/ai"
)

// Leaf returns the entry that the next one will follow, or nil at the start.
func (s *Session) Leaf() *Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.leaf
}

// Branch returns the entries from the root down to the leaf.
func (s *Session) Branch() []*Entry { return s.Leaf().Path() }

// SetLeaf moves to an entry, or with "" to before the first. The next entry
// starts a branch there. Only then, or with [Session.SaveLeaf], does the file record the move.
func (s *Session) SetLeaf(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.findOrRoot(id)
	if err == nil && e != s.leaf {
		s.leaf = e
		s.invalidate()
	}
	return err
}

// positionType is the type of the empty custom entry that records a move.
const positionType = "tau.position"

// SaveLeaf makes the session open at the present leaf, and flushes it. A file
// opens at its last entry, so after a move this adds a marker below the leaf.
// The marker adds nothing to the context, in Pi either, and does not become the leaf.
func (s *Session) SaveLeaf() error {
	s.mu.Lock()
	if n := len(s.entries); n > 0 && s.writer != nil && s.meantBy(s.entries[n-1]) != s.leaf && s.entries[n-1] != s.leaf {
		e := &Entry{session: s, parent: s.leaf, id: s.newEntryID(), kind: TypeCustom, time: ai.Now()}
		e.raw, _ = e.encode(&Custom{CustomType: positionType}) // a string always encodes
		s.add(e)
		s.writer.appended(e)
	}
	s.mu.Unlock()
	return s.Flush()
}

// meantBy returns the leaf of a session whose last entry is e.
func (s *Session) meantBy(e *Entry) *Entry {
	if e != nil && e.kind == TypeCustom {
		data, _ := e.decode() // what cannot be read is no marker
		if custom, ok := data.(*Custom); ok && custom.CustomType == positionType {
			return e.parent
		}
	}
	return e
}

// Diverge returns the deepest entry that is on the paths to both from and to,
// if any, and the entries after it on the path to from, oldest first.
func Diverge(from, to *Entry) (common *Entry, left []*Entry) {
	left, other := from.Path(), to.Path()
	for len(left) > 0 && len(other) > 0 && left[0] == other[0] {
		common, left, other = left[0], left[1:], other[1:]
	}
	return common, left
}

// Node is an entry with its label and its children, oldest first. A long
// conversation is as deep as it is long, which is too deep for JSON encoders.
type Node struct {
	Entry     *Entry
	Children  []*Node
	Label     string
	LabelTime time.Time
}

// Tree returns the roots of the session's tree. There are several if the user
// went back to before the first entry.
func (s *Session) Tree() []*Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	top := new(Node)
	nodes := make(map[*Entry]*Node, len(s.entries)+1)
	nodes[nil] = top
	for _, e := range s.entries {
		nodes[e] = &Node{Entry: e}
		if m := s.labels[e.id]; m.label != "" {
			nodes[e].Label, nodes[e].LabelTime = m.label, m.time
		}
	}
	for _, e := range s.entries {
		parent := nodes[e.parent]
		parent.Children = append(parent.Children, nodes[e])
	}
	// The marker of a move is no branch. Pi goes on below one, and then it stays.
	isMarker := func(n *Node) bool { return len(n.Children) == 0 && n.Entry != s.leaf && s.meantBy(n.Entry) != n.Entry }
	for _, node := range nodes {
		node.Children = slices.DeleteFunc(node.Children, isMarker)
	}
	return top.Children
}
