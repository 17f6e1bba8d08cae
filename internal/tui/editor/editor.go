// Package editor has the components that take text: the multi-line [Editor]
// with history and completion, and the one-line [Input].
package editor

import (
	"slices"
	"strings"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/list"
)

// Editor is a multi-line text field between two rules. Its fields may be
// changed at any time.
type Editor struct {
	Keys   *keys.Bindings
	Border tui.Style
	// Label, if set, gives styled text for the top rule. It runs during Render.
	Label     func() string
	PadX      int
	Completer Completer
	MenuStyle list.SelectStyle
	// MenuRows is the most completions shown at once; 0 means 5.
	MenuRows int
	// OnSubmit gets the trimmed text, with pastes expanded, after the editor
	// has been emptied. While it is nil, the submit key does nothing.
	OnSubmit func(text string)
	OnChange func(text string)
	// Replay, if set, takes the keys that waited for a completion, which may have moved the focus.
	Replay func(data string)

	host       tui.Host
	buffer     buffer
	history    history
	layout     layout
	completion completion
	focused    bool
	jumping    string // the jump action that waits for its character
	reported   string // the text that OnChange last got
}

// New returns an empty editor.
func New(host tui.Host) *Editor { return &Editor{host: host} }

// Text returns the text as it is shown, with markers for large pastes.
func (e *Editor) Text() string { return e.buffer.Text }

// ExpandedText returns the text with what the markers stand for.
func (e *Editor) ExpandedText() string { return e.buffer.pastes.expand(e.buffer.Text) }

// Draft returns the text and the cursor.
func (e *Editor) Draft() Draft { return e.buffer.Draft }

// SetText replaces the text, as one step to undo, and puts the cursor after it.
func (e *Editor) SetText(s string) {
	s = normalize(s)
	e.CloseMenu()
	e.history.back = 0
	e.buffer.set(Draft{s, len(s)})
	e.report()
}

// SetDraft replaces the text and the cursor, as one step to undo, without calling OnChange.
func (e *Editor) SetDraft(d Draft) {
	before := normalize(d.Text[:d.Cursor])
	e.buffer.set(Draft{before + normalize(d.Text[d.Cursor:]), len(before)})
	e.reported = e.buffer.Text
}

// Insert puts s at the cursor.
func (e *Editor) Insert(s string) {
	e.CloseMenu()
	e.history.back = 0
	e.buffer.insert(normalize(s))
	e.report()
}

// Paste is Insert for pasted text: a large one is shown as a marker.
func (e *Editor) Paste(s string) { e.Insert(e.buffer.pastes.add(normalize(s))) }

// AddHistory makes entry the newest prompt that the up key recalls.
func (e *Editor) AddHistory(entry string) { e.history.add(entry) }

// SetHistory replaces the earlier prompts. The newest is last.
func (e *Editor) SetHistory(entries []string) { e.history = history{entries: slices.Clone(entries)} }

// History returns the earlier prompts, the newest last.
func (e *Editor) History() []string { return slices.Clone(e.history.entries) }

// SetFocused implements [tui.Focusable].
func (e *Editor) SetFocused(focused bool) { e.focused = focused }

// HandleInput implements [tui.InputHandler].
func (e *Editor) HandleInput(data string) {
	if e.hold(data) {
		return
	}
	jumping := e.jumping
	e.jumping = ""
	switch pasted, isPaste := keys.Paste(data); {
	case isPaste:
		e.Paste(pasted)
	case jumping != "" && keys.Text(data) != "":
		e.buffer.jump(keys.Text(data), jumping == "tui.editor.jumpForward")
	case e.handleMenu(data), e.handleAction(data):
	default:
		old := e.buffer.Draft
		e.buffer.handle(e.Keys, data)
		e.edited(old)
	}
	e.report()
}

// handleAction runs the actions that a one-line field lacks.
func (e *Editor) handleAction(data string) bool {
	action := e.Keys.Which(data,
		"tui.editor.historyPrevious", "tui.editor.historyNext", "tui.input.newLine", "tui.input.submit", "tui.input.tab",
		"tui.editor.cursorUp", "tui.editor.cursorDown", "tui.editor.pageUp", "tui.editor.pageDown",
		"tui.editor.jumpForward", "tui.editor.jumpBackward")
	if action == "" {
		return false
	}
	e.CloseMenu()
	switch action {
	case "tui.editor.historyPrevious":
		e.history.walk(&e.buffer, 1)
	case "tui.editor.historyNext":
		e.history.walk(&e.buffer, -1)
	case "tui.input.newLine":
		e.Insert("\n")
	case "tui.input.submit":
		e.submit()
	case "tui.input.tab":
		e.suggest(true)
	case "tui.editor.cursorUp":
		e.up()
	case "tui.editor.cursorDown":
		e.down()
	case "tui.editor.pageUp":
		e.layout.moveRows(&e.buffer, -e.maxRows())
	case "tui.editor.pageDown":
		e.layout.moveRows(&e.buffer, e.maxRows())
	default:
		e.jumping = action
	}
	return true
}

func (e *Editor) up() {
	switch {
	case e.layout.moveRows(&e.buffer, -1):
	case e.buffer.Cursor == 0 || e.history.back > 0:
		e.history.walk(&e.buffer, 1)
	default:
		e.buffer.moveTo(0)
	}
}

func (e *Editor) down() {
	switch {
	case e.layout.moveRows(&e.buffer, 1):
	case e.history.back > 0:
		e.history.walk(&e.buffer, -1)
	default:
		e.buffer.moveTo(len(e.buffer.Text))
	}
}

func (e *Editor) submit() {
	b := &e.buffer
	// For terminals that cannot report Shift+Enter.
	if strings.HasSuffix(b.before(), `\`) {
		b.set(b.spliced(b.Cursor-1, b.Cursor, "\n"))
		return
	}
	if e.OnSubmit == nil {
		return
	}
	submitted := strings.TrimSpace(e.ExpandedText())
	for i, killed := range b.kills {
		b.kills[i] = b.pastes.expand(killed) // Kills outlive the markers in them.
	}
	*b, e.history.back = buffer{kills: b.kills}, 0
	e.report()
	e.OnSubmit(submitted)
}

// report calls OnChange if the text has changed.
func (e *Editor) report() {
	if e.buffer.Text == e.reported {
		return
	}
	if e.reported = e.buffer.Text; e.OnChange != nil {
		e.OnChange(e.reported)
	}
}
