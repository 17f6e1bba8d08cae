package editor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
)

// A Draft is text being written.
type Draft struct {
	Text string
	// Cursor is an offset in bytes.
	Cursor int
}

func (d Draft) before() string { return d.Text[:d.Cursor] }
func (d Draft) after() string  { return d.Text[d.Cursor:] }

// edit is a kind of change. Successive ones of a kind may merge.
type edit int

const (
	otherEdit edit = iota
	typing
	killing
	yanking
)

const (
	maxUndo  = 200
	maxKills = 60
)

// buffer is the editing that [Editor] and [Input] share.
type buffer struct {
	Draft
	undo   []Draft
	kills  []string // the newest is last
	pastes pastes
	last   edit
}

// normalize makes others' text fit for the buffer.
func normalize(s string) string {
	return text.Sanitize(strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n"))
}

// set replaces the draft, as one step to undo.
func (b *buffer) set(d Draft) {
	if d.Text != b.Text {
		b.undo = append(b.undo[max(len(b.undo)-maxUndo+1, 0):], b.Draft)
	}
	b.Draft, b.last = d, otherEdit
}

func (b *buffer) spliced(from, to int, s string) Draft {
	return Draft{b.Text[:from] + s + b.Text[to:], from + len(s)}
}

func (b *buffer) insert(s string) { b.set(b.spliced(b.Cursor, b.Cursor, s)) }

// typeText inserts s so that a word and the space before it undo together.
func (b *buffer) typeText(s string) {
	if b.last == typing && !strings.ContainsFunc(s, unicode.IsSpace) {
		b.Draft = b.spliced(b.Cursor, b.Cursor, s)
	} else {
		b.insert(s)
	}
	b.last = typing
}

func (b *buffer) moveTo(offset int) { b.Cursor, b.last = offset, otherEdit }

// erase removes the text between the cursor and offset, and returns it.
func (b *buffer) erase(offset int) string {
	from, to := min(offset, b.Cursor), max(offset, b.Cursor)
	erased := b.Text[from:to]
	b.set(b.spliced(from, to, ""))
	return erased
}

// kill erases into the kill ring. Successive kills make one entry.
func (b *buffer) kill(offset int) {
	if offset == b.Cursor {
		return
	}
	backward, merge := offset < b.Cursor, b.last == killing
	switch killed, newest := b.erase(offset), len(b.kills)-1; {
	case !merge:
		b.kills = append(b.kills[max(len(b.kills)-maxKills+1, 0):], killed)
	case backward:
		b.kills[newest] = killed + b.kills[newest]
	default:
		b.kills[newest] += killed
	}
	b.last = killing
}

func (b *buffer) yank() {
	if len(b.kills) > 0 {
		b.insert(b.kills[len(b.kills)-1])
		b.last = yanking
	}
}

// yankPop swaps the text just yanked for the kill before it.
func (b *buffer) yankPop() {
	if b.last != yanking {
		return
	}
	newest := len(b.kills) - 1
	yanked := b.kills[newest]
	b.kills = slices.Insert(b.kills[:newest], 0, yanked)
	b.set(b.spliced(b.Cursor-len(yanked), b.Cursor, b.kills[newest]))
	b.last = yanking
}

func (b *buffer) undoLast() {
	if n := len(b.undo) - 1; n >= 0 {
		b.Draft, b.undo, b.last = b.undo[n], b.undo[:n], otherEdit
	}
}

// commands are the editing actions that need no layout.
var commands = [...]struct {
	action string
	run    func(*buffer)
}{
	{"tui.editor.cursorLeft", func(b *buffer) { b.moveTo(b.previous(b.Cursor)) }},
	{"tui.editor.cursorRight", func(b *buffer) { b.moveTo(b.next(b.Cursor)) }},
	{"tui.editor.cursorWordLeft", func(b *buffer) { b.moveTo(b.wordStart()) }},
	{"tui.editor.cursorWordRight", func(b *buffer) { b.moveTo(b.wordEnd()) }},
	{"tui.editor.cursorLineStart", func(b *buffer) { b.moveTo(b.lineStart()) }},
	{"tui.editor.cursorLineEnd", func(b *buffer) { b.moveTo(b.lineEnd()) }},
	{"tui.editor.deleteCharBackward", func(b *buffer) { b.erase(b.previous(b.Cursor)) }},
	{"tui.editor.deleteCharForward", func(b *buffer) { b.erase(b.next(b.Cursor)) }},
	{"tui.editor.deleteWordBackward", func(b *buffer) { b.kill(b.wordStart()) }},
	{"tui.editor.deleteWordForward", func(b *buffer) { b.kill(b.wordEnd()) }},
	// At the edge of a line, these two take the line break.
	{"tui.editor.deleteToLineStart", func(b *buffer) { b.kill(min(b.lineStart(), b.previous(b.Cursor))) }},
	{"tui.editor.deleteToLineEnd", func(b *buffer) { b.kill(max(b.lineEnd(), b.next(b.Cursor))) }},
	{"tui.editor.yank", (*buffer).yank},
	{"tui.editor.yankPop", (*buffer).yankPop},
	{"tui.editor.undo", (*buffer).undoLast},
}

// handle runs the command that data is bound to, or types it.
func (b *buffer) handle(bindings *keys.Bindings, data string) {
	for _, command := range commands {
		if bindings.Matches(data, command.action) {
			command.run(b)
			return
		}
	}
	if typed := keys.Text(data); typed != "" {
		b.typeText(strings.ToValidUTF8(typed, "\uFFFD"))
	}
}
