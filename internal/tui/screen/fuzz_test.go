package screen

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/term"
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

// unseen is a terminal of some size that shows nothing.
type unseen struct{ width, height int }

func (unseen) Start(func(term.Event)) error { return nil }
func (unseen) Stop()                        {}
func (unseen) Write(string)                 {}
func (u unseen) Size() (int, int)           { return u.width, u.height }

// play types and clicks at an editor under a transcript, and checks that the draft and the frame stay sound.
func play(t rapid.TB, script []string, terminal unseen) {
	var blocks Blocks
	add := func(s string) { blocks = append(blocks, tui.NewText(s, 0, 0)) }
	add("one two")
	add("你好 👍\nthree")
	s := New(terminal, Fullscreen, Options{CopyOnSelect: true})
	field := editor.New(s)
	field.OnSubmit, s.OnCopy = func(prompt string) { field.AddHistory(prompt); add(prompt) }, field.Paste
	s.SetTranscript(&blocks)
	s.SetDock(field)
	s.SetFocus(field)
	s.renderer.frame()
	for _, part := range script {
		s.handle(eventOf(part))
		s.renderer.frame()
		draft := field.Draft()
		if text.Sanitize(draft.Text) != draft.Text || !utf8.ValidString(draft.Text[:draft.Cursor]) || len(s.fullscreen.rows) != s.height {
			t.Fatalf("after %q the draft is %#v, on %d rows", part, draft, len(s.fullscreen.rows))
		}
	}
}

const someKeys = "a| |你|👍|\u200d|\u0301|\\|\r|\n|\t|\x7f|\x01|\x05|\x0b|\x15|\x17|\x19|\x1d|\x1f|\x1b|\x1bb|\x1bd|\x1by|" +
	"\x1b[A|\x1b[B|\x1b[C|\x1b[D|\x1b[3~|\x1b[5~|\x1b[6~|\x1b[1;5A|\x1b[1;5B|\x1b[97;2u|\x1b[102;6u|" +
	"\x1b[200~a\t\x1b[2J\xff\x1b[201~|\x1b[200~x\r\r\r\r\r\r\r\r\r\r\r\x1b[201~"

// FuzzInput covers what follows the splitting of input, which FuzzSplit in package term covers.
func FuzzInput(f *testing.F) {
	f.Add(someKeys, uint8(20), uint8(8))
	f.Add("M\x01\x01\x00|M\x05\x03\x04|M\x05\x03\x08|M\x00\x00\x02|M\x02\x06\x00|M\x02\x06\x08", uint8(12), uint8(7))
	f.Fuzz(func(t *testing.T, script string, width, height uint8) {
		play(t, strings.Split(script, "|"), unseen{1 + int(width%30), 1 + int(height%12)})
	})
}

func TestAnyInputLeavesTheScreenSound(t *testing.T) {
	mouse := rapid.Map(rapid.SliceOfN(rapid.ByteRange(0, 15), 3, 3), func(b []byte) string { return "M" + string(b) })
	events := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(strings.Split(someKeys, "|")), mouse), 20, 100)
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		play(t, events.Draw(t, "events"), unseen{rapid.IntRange(1, 20).Draw(t, "width"), rapid.IntRange(1, 12).Draw(t, "height")})
	})
}
