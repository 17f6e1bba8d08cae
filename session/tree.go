package session

import (
	"time"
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
// starts a branch there, and only then does the file record the move.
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
	return top.Children
}
