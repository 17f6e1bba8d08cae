package screen

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tau/tau/internal/term"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/text"
)

// eventOf reads four bytes that start with M as the mouse, and all else as a key.
func eventOf(part string) term.Event {
	if len(part) != 4 || part[0] != 'M' {
		return term.Key(part)
	}
	buttons := [...]term.Button{term.Left, term.Right, term.WheelUp, term.WheelDown}
	return term.Mouse{X: int(part[1] % 32), Y: int(part[2] % 16), Button: buttons[part[3]%4], Motion: part[3]&4 != 0, Release: part[3]&8 != 0}
}

// FuzzInput types and clicks at an editor under a transcript. FuzzSplit in package term covers the step before.
func FuzzInput(f *testing.F) {
	f.Add("a|你|\x1b[D|\u0301|\x17|\x19|\x1by|\x1f|\n|\x1b[A|\x1d|a|\x1b[97;2u|\r|\x1b[A|\x0b", uint8(20), uint8(8))
	f.Add("\x1b[200~"+strings.Repeat("x\r", 12)+"\x1b[201~|\x1bb|\t|\x1bd|\x1b[5~|\x1b[102;6u|o|\r|\x1b|\x1b[1;5A", uint8(3), uint8(2))
	f.Add("M\x01\x01\x00|M\x05\x03\x04|M\x05\x03\x08|M\x00\x00\x02|M\x02\x06\x00|M\x02\x06\x08", uint8(12), uint8(7))
	f.Fuzz(func(t *testing.T, script string, width, height uint8) {
		e := emulate(Fullscreen, 1+int(width%30), 1+int(height%12))
		field := editor.New(e)
		field.OnSubmit = func(s string) { field.AddHistory(s); e.add(s) }
		e.Scrollbar, e.CopyOnSelect, e.OnCopy = "auto", true, field.Paste
		e.add("one two", "你好 👍\nthree", "four")
		e.SetDock(field)
		e.SetFocus(field)
		e.renderer.frame()
		for part := range strings.SplitSeq(script, "|") {
			e.handle(eventOf(part))
			e.renderer.frame()
			draft := field.Draft()
			if text.Sanitize(draft.Text) != draft.Text || !utf8.ValidString(draft.Text[:draft.Cursor]) || len(e.fullscreen.rows) != e.height {
				t.Fatalf("after %q the draft is %#v, on %d rows", part, draft, len(e.fullscreen.rows))
			}
		}
	})
}
