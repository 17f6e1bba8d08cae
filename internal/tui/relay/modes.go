package relay

import (
	"slices"
	"strings"
)

const (
	maxSequence = 64
	maxChanges  = 64
)

// modes follows a program's output to know how it has changed the terminal: the
// alternate screen, mouse reports, key protocols and the like. With that, a
// terminal can be put right without the program's help, when the program has
// died or an editor is running in its place, and another can be set up the same.
type modes struct {
	// sequence is the start of a control sequence whose end has not come yet.
	sequence []byte
	changes  []change
}

// A change is a sequence that is in force, and the one that takes it back.
type change struct{ do, undo string }

func (m *modes) follow(output []byte) {
	for _, b := range output {
		switch n := len(m.sequence); {
		case b == '\x1b':
			m.sequence = append(m.sequence[:0], b)
		case n == 0:
		case n == 1 && b != '[', n > maxSequence:
			m.sequence = m.sequence[:0]
		case n > 1 && b >= '@':
			if strings.IndexByte("hlumt", b) >= 0 {
				m.apply(string(m.sequence[2:]), b)
			}
			m.sequence = m.sequence[:0]
		default:
			m.sequence = append(m.sequence, b)
		}
	}
}

func (m *modes) apply(parameters string, final byte) {
	const popKeys, plainKeys, popTitle = "\x1b[<u", "\x1b[>4;0m", "\x1b[23;0t"
	push := func(undo string) { m.add(change{"\x1b[" + parameters + string(final), undo}) }
	switch {
	case (final == 'h' || final == 'l') && strings.HasPrefix(parameters, "?"):
		for number := range strings.SplitSeq(parameters[1:], ";") {
			m.setPrivate(number, final == 'h')
		}
	case final == 'u' && strings.HasPrefix(parameters, ">"):
		push(popKeys)
	case final == 'u' && strings.HasPrefix(parameters, "<"):
		m.remove(popKeys)
	case final == 'm' && strings.HasPrefix(parameters, ">4"):
		if m.remove(plainKeys); parameters == ">4;1" || parameters == ">4;2" {
			push(plainKeys)
		}
	case final == 't' && strings.HasPrefix(parameters, "22"):
		push(popTitle)
	case final == 't' && strings.HasPrefix(parameters, "23"):
		m.remove(popTitle)
	}
}

func (m *modes) setPrivate(number string, on bool) {
	c := change{"\x1b[?" + number + "h", "\x1b[?" + number + "l"}
	switch number {
	case "1", "47", "1000", "1002", "1003", "1004", "1006", "1047", "1049", "2004", "2026", "2031":
	case "7", "25": // Wrapping and the cursor are on unless a program turns them off.
		c, on = change{c.undo, c.do}, !on
	default:
		return
	}
	if !on {
		m.remove(c.undo)
	} else if !slices.Contains(m.changes, c) {
		m.add(c)
	}
}

func (m *modes) add(c change) {
	if len(m.changes) < maxChanges {
		m.changes = append(m.changes, c)
	}
}

// remove forgets the latest change that undo takes back.
func (m *modes) remove(undo string) {
	for i, c := range slices.Backward(m.changes) {
		if c.undo == undo {
			m.changes = slices.Delete(m.changes, i, i+1)
			return
		}
	}
}

// redo returns what makes a fresh terminal like the one that got the output.
func (m *modes) redo() (sequences string) {
	for _, c := range m.changes {
		sequences += c.do
	}
	return sequences
}

// undo returns what makes that terminal fresh again, and clears what lies below the cursor.
// The order is the reverse, because terminals keep a key protocol for each screen.
func (m *modes) undo() (sequences string) {
	if len(m.changes) == 0 {
		return ""
	}
	for _, c := range slices.Backward(m.changes) {
		sequences += c.undo
	}
	return sequences + "\x1b[0m\r\x1b[J"
}
