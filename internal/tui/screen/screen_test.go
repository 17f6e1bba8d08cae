package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/text"
)

// emulated is a terminal emulator behind a screen, whose frames the test asks for.
type emulated struct {
	*Screen
	vt      *vt.Emulator
	blocks  Blocks
	input   editor.Input
	written int
	started bool
}

type wire struct{ *emulated }

func (w wire) Start(func(term.Event)) error { w.started = true; return nil }
func (w wire) Stop()                        { w.started = false }
func (w wire) Size() (int, int)             { return w.vt.Width(), w.vt.Height() }
func (w wire) Write(s string)               { w.written += len(s); _, _ = w.vt.WriteString(s) }

func emulate(mode Mode, width, height int) *emulated {
	e := &emulated{vt: vt.NewEmulator(width, height), input: editor.Input{Prompt: "> "}}
	wire{e}.Write("$ tau\r\n")
	e.Screen = New(wire{e}, mode, Options{Scrollbar: "hidden", WheelLines: 1})
	e.SetTranscript(&e.blocks)
	e.SetDock(&e.input)
	e.SetFocus(&e.input)
	e.resumeOrFail()
	return e
}

func (e *emulated) add(texts ...string) {
	for _, s := range texts {
		e.blocks = append(e.blocks, tui.NewText(s, 0, 0))
	}
}

// after handles events, a frame after each, and returns the scrollback and the screen.
func (e *emulated) after(events ...term.Event) string {
	e.writeFrame(e.renderer.frame())
	for _, event := range events {
		for e.handle(event); len(e.posted) > 0; {
			e.runPosted()
		}
		e.writeFrame(e.renderer.frame())
	}
	return e.shown()
}

func (e *emulated) shown() string {
	var rows []string
	if !e.vt.IsAltScreen() {
		for _, line := range e.vt.Scrollback().Lines() {
			rows = append(rows, line.String())
		}
	}
	rows = append(rows, strings.Split(e.vt.String(), "\n")...)
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	return strings.TrimRight(strings.Join(rows, "|"), "|")
}

func want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestFullscreenFollowsUntilScrolled(t *testing.T) {
	e := emulate(Fullscreen, 40, 4)
	e.add("1", "2\n3", "4", "5")
	want(t, e.after(term.Key("你")), "3|4|5|> 你")
	want(t, e.vt.CursorPosition().X, 4)
	e.after(term.Mouse{Button: term.WheelUp})
	e.add("6")
	want(t, e.after(), "2|3|4            ↓ ctrl+end for the latest|> 你")
	want(t, e.after(term.Key("\x1b[6~"), term.Key("\x1b[6~")), "4|5|6|> 你")
	before := e.written
	e.after()
	want(t, e.written, before)
	e.Pause()
	want(t, e.shown(), "$ tau")
}

func TestAFrameRendersOnlyWhatIsInSight(t *testing.T) {
	for _, mode := range []Mode{Fullscreen, Regular} {
		e, renders := emulate(mode, 10, 5), 0
		for range 300 {
			e.blocks = append(e.blocks, tui.Func(func(int) []string { renders++; return []string{"x"} }))
		}
		e.after()
		renders = 0
		e.add("new")
		if e.after(); renders > 20 {
			t.Errorf("%s rendered %d blocks", mode, renders)
		}
	}
}

func TestRegularModePrintsEachLineOnce(t *testing.T) {
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		e := emulate(Regular, 12, rapid.IntRange(2, 8).Draw(t, "height"))
		all, last := []string{"$ tau"}, ""
		var overlay *Overlay
		for i, step := range rapid.SliceOfN(rapid.IntRange(0, 3), 1, 30).Draw(t, "steps") {
			switch line := fmt.Sprint("line", i); {
			case step == 0 || last == "":
				e.add(line)
				all, last = append(all, line), line
			case step == 1:
				all, last = append(all, line), last+"\n"+line
				e.blocks[len(e.blocks)-1].(*tui.Text).SetText(last)
			case step == 2:
				e.SetDock(tui.Stack(tui.Spacer(rapid.IntRange(0, 10).Draw(t, "dock")), &e.input))
			case overlay == nil:
				overlay = e.ShowOverlay(tui.NewText("over", 0, 0), Placement{})
			}
			e.after()
		}
		e.printTranscript()
		if got := e.shown(); got != strings.Join(all, "|") {
			t.Fatalf("got %q, want %q", got, all)
		}
	})
}

func TestSelectionCopiesPlainText(t *testing.T) {
	e := emulate(Fullscreen, 20, 5)
	var copied, opened []string
	e.CopyOnSelect, e.OnCopy, e.OnLink = true, func(s string) { copied = append(copied, s) }, func(s string) { opened = append(opened, s) }
	e.add("ab \x1b[1m你好\x1b[0m", "a/path.go "+text.Link("link", "http://x"))
	e.after(term.Mouse{X: 2, Y: 1}, term.Mouse{X: 4, Motion: true}, term.Mouse{X: 4, Release: true})
	press, release := term.Mouse{X: 3, Y: 1}, term.Mouse{X: 3, Y: 1, Release: true}
	e.after(press, release, press, release, term.Mouse{X: 11, Y: 1}, term.Mouse{X: 11, Y: 1, Release: true})
	want(t, fmt.Sprintf("%q %q", copied, opened), `["你好\na/p" "a/path.go"] ["http://x"]`)
}

func TestSearchScrollsToMatches(t *testing.T) {
	e := emulate(Fullscreen, 60, 5)
	e.add("a", "b", "Zebra one", "c", "d", "e", "f", "g", "zebra two", "h", "i", "j", "k", "l")
	for _, step := range [][2]string{{"\x1b[102;6u", "|l|"}, {"z", "zebra two"}, {"\r", "Zebra one"}, {"\x1b", "|>"}, {"x", "> x"}} {
		if got := e.after(term.Key(step[0])); !strings.Contains(got, step[1]) {
			t.Errorf("after %q: no %q in %q", step[0], step[1], got)
		}
	}
}

func TestALongSearchLetsKeysThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, renders := emulate(Fullscreen, 60, 5), 0
		e.add("zebra")
		for range 100 {
			e.blocks = append(e.blocks, tui.Func(func(int) []string { renders++; time.Sleep(time.Millisecond); return []string{"x"} }))
		}
		e.after(term.Key("\x1b[102;6u"))
		renders = 0
		if e.handle(term.Key("z")); renders > 50 || !strings.Contains(e.after(), "searching") {
			t.Errorf("a key rendered %d blocks, and shows %q", renders, e.shown())
		}
		if got := e.after(term.Key("e")); !strings.Contains(got, "Find: ze") || e.fullscreen.view.top != (spot{}) {
			t.Errorf("at %v: %q", e.fullscreen.view.top, got)
		}
	})
}

func TestOnlyTheEndOfAVeryLongTranscriptIsPrinted(t *testing.T) {
	e := emulate(Regular, 40, 5)
	e.vt.Scrollback().SetMaxLines(2 * maxPrinted)
	var lines []string
	for i := range maxPrinted + 50 {
		lines = append(lines, fmt.Sprint(i))
	}
	e.add(lines...)
	e.after()
	e.add("new")
	if got := e.after(); got != "$ tau|… earlier messages are not printed|"+strings.Join(lines[50:], "|")+"|new|>" {
		t.Errorf("got %.80q … %q", got, got[len(got)-80:])
	}
}

func TestOverlaysArePlacedAndTakeTheKeys(t *testing.T) {
	e := emulate(Fullscreen, 10, 4)
	e.add("aaaaaaaaaa", "bbbbbbbbbb", "cccccccccc")
	field := &editor.Input{}
	o := e.ShowOverlay(field, Placement{Width: &Extent{40, true}})
	want(t, e.after(term.Key("x")), "aaaaaaaaaa|bbbx   bbb|cccccccccc|>")
	o.Anchor, o.Margin = "top-right", Margin{Right: 1}
	release := e.ClaimFocus(&e.input)
	want(t, e.after(term.Key("y")), "aaaaax   a|bbbbbbbbbb|cccccccccc|> y")
	release()
	o.SetHidden(true)
	want(t, e.after(term.Key("z"), term.Key("\x1b[122;1:3u")), "aaaaaaaaaa|bbbbbbbbbb|cccccccccc|> yz")
}

func TestFramesAreCoalescedAndAnIdleScreenDrawsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, frames := emulate(Fullscreen, 10, 4), 0
		e.OnFrame = func() { frames++ }
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() { want(t, e.Run(ctx), nil) }()
		for range 90 {
			e.Post(func() {})
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Hour)
		synctest.Wait()
		if frames < 3 || frames > 5 {
			t.Errorf("90 ms of changes and an idle hour drew %d frames", frames)
		}
	})
}

func TestAPanicGivesTheTerminalBack(t *testing.T) {
	e := emulate(Fullscreen, 10, 4)
	defer func() {
		want(t, recover(), "boom")
		want(t, slices.Contains([]bool{e.started, e.vt.IsAltScreen(), e.vt.CursorHidden()}, true), false)
	}()
	e.Post(func() { panic("boom") })
	t.Errorf("Run returned %v", e.Run(t.Context()))
}
