package editor_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/complete"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/list"
	"github.com/tau/tau/internal/tui/text"
)

type host chan func()

func (h host) Post(f func())           { h <- f }
func (host) RedrawAfter(time.Duration) {}
func (host) Size() (int, int)          { return 80, 10 }

var named = map[string]string{
	"up": "\x1b[A", "down": "\x1b[B", "left": "\x1b[D", "right": "\x1b[C", "enter": "\r", "newline": "\n", "tab": "\t", "back": "\x7f", "esc": "\x1b",
	"home": "\x01", "end": "\x05", "killword": "\x17", "killend": "\x0b", "killstart": "\x15", "yank": "\x19", "pop": "\x1by", "undo": "\x1f",
	"wordleft": "\x1bb", "wordright": "\x1bf", "jumpback": "\x1b\x1d", "delete": "\x1b[3~",
	"bigpaste": keys.PasteStart + strings.Repeat("line\r", 11) + keys.PasteEnd,
	"paste":    keys.PasteStart + "a\r\n\tb\x1b[31m" + keys.PasteEnd,
}

// press types a script in which <name> is a key.
func press(to tui.InputHandler, script string) {
	for i, part := range strings.Split(strings.ReplaceAll(script, ">", "<"), "<") {
		if i%2 == 1 {
			to.HandleInput(named[part])
			continue
		}
		for _, r := range part {
			to.HandleInput(string(r))
		}
	}
}

func shown(e *editor.Editor) string {
	d := e.Draft()
	return d.Text[:d.Cursor] + "|" + d.Text[d.Cursor:]
}

func TestEditing(t *testing.T) {
	for script, want := range map[string]string{
		"a👨‍👩‍👧e\u0301<left><back>":                   "a|e\u0301",
		"one two.three<wordleft><wordleft><wordleft>": "one |two.three",
		"a<newline>  b<wordleft><wordleft>":           "a\n|  b",
		"one two<killword><killword>x<yank>":          "xone two|",
		"a<killword>b<killword><yank><pop>":           "a|",
		"a<newline>b<home><killstart>":                "a|b",
		"one two<undo>":                               "one|",
		"abcd<newline>a<newline>abcd<left><up><up>":   "abc|d\na\nabcd",
		"aaaa bbbb cccc<up>":                          "aaaa| bbbb cccc",
		"a-b-c<jumpback>b":                            "a-|b-c",
		`a\<enter>b`:                                  "a\nb|",
		"<paste>":                                     "a\n\tb|",
		"x<bigpaste><left>":                           "x|[paste #1 +12 lines]",
		"x<bigpaste><back>":                           "x|",
		"<up><up>":                                    "|older",
		"draft<up><up><down>":                         "|draft",
	} {
		e := editor.New(make(host))
		e.SetHistory([]string{"older", "newer"})
		e.Render(11)
		if press(e, script); shown(e) != want {
			t.Errorf("%s gave %q, want %q", script, shown(e), want)
		}
	}
}

func TestSubmitExpandsPastes(t *testing.T) {
	var sent []string
	e := editor.New(make(host))
	e.OnSubmit = func(s string) { sent = append(sent, s) }
	press(e, " <bigpaste>end<enter><bigpaste><killstart>x<enter><yank><enter>")
	if lines := strings.Repeat("line\n", 11); !slices.Equal(sent, []string{lines + "end", "x", strings.TrimSpace(lines)}) || e.Text() != "" {
		t.Errorf("sent %q and kept %q", sent, e.Text())
	}
}

func TestAnyKeysLeaveOneCursorWithinTheWidth(t *testing.T) {
	pieces := []string{"a", "word ", "   ", "你", "🙂", "e\u0301"}
	for name := range named {
		pieces = append(pieces, "<"+name+">")
	}
	slices.Sort(pieces)
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		e, input, width := editor.New(make(host)), &editor.Input{Prompt: "> "}, rapid.IntRange(8, 24).Draw(t, "width")
		e.SetFocused(true)
		input.SetFocused(true)
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "keys") {
			press(e, piece)
			press(input, piece)
			for _, lines := range [][]string{e.Render(width), input.Render(width)} {
				all := strings.Join(lines, "\n")
				if strings.Count(all, tui.CursorMarker) != 1 || !utf8.ValidString(all) || slices.ContainsFunc(lines, func(l string) bool { return text.Width(l) > width }) {
					t.Fatalf("at width %d: %q", width, lines)
				}
			}
		}
	})
}

func TestCompletion(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"src/deep/unusual.go": "", "my docs/a.md": "", "build/unusual.o": "", ".gitignore": "build\n", ".git/HEAD": ""} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	levels := func(context.Context, string) []list.Item { return []list.Item{{Value: "high"}} }
	commands := func() []complete.Command {
		return []complete.Command{{Name: "copy"}, {Name: "compact"}, {Name: "thinking", Arguments: levels}}
	}
	// The keys after the menu opens come at once, so they meet suggestions that are out of date.
	for _, c := range []struct{ opens, then, want string }{
		{"/c", "omp<enter>", "sent /compact|"},
		{"/th", "<tab>", "/thinking |"},
		{"/thinking ", "<enter>", "/thinking high|"},
		{"/thinking ", "high<enter>", "sent /thinking high|"},
		{"see @u", "nus<tab>now", "see @src/deep/unusual.go now|"},
		{"@a.m", "<enter>", `@"my docs/a.md" |`},
		{"@build/", "<tab>", "@build/unusual.o |"},
		{"", "cat sr<tab><tab><tab>", "cat src/deep/unusual.go|"},
		{"/c", "<esc>", "/c|"},
	} {
		posts, sent := make(host, 64), ""
		e := editor.New(posts)
		e.Completer, e.OnSubmit = &complete.Provider{Dir: dir, Commands: commands}, func(s string) { sent = "sent " + s }
		until := func(done func() bool) {
			for !done() {
				select {
				case f := <-posts:
					f()
				case <-time.After(20 * time.Second):
					t.Fatalf("%s%s gave %q, want %q", c.opens, c.then, sent+shown(e), c.want)
				}
			}
		}
		press(e, c.opens)
		until(func() bool { return c.opens == "" || e.Menu() != nil })
		press(e, c.then)
		until(func() bool { return sent+shown(e) == c.want })
	}
}

// slowWalk finds one more item, and a better one, each time that it is asked.
type slowWalk struct {
	complete.Provider
	asked atomic.Int32
}

func (w *slowWalk) Suggest(context.Context, editor.Draft, bool) editor.Suggestions {
	all := []list.Item{{Value: "@d"}, {Value: "@c"}, {Value: "@b"}, {Value: "@a"}}
	return editor.Suggestions{Items: all[max(3-w.asked.Add(1), 0):], Prefix: "@", Partial: true}
}

func TestPartialSuggestionsImproveAndCanBeAccepted(t *testing.T) {
	posts := make(host, 64)
	e := editor.New(posts)
	e.Completer = &slowWalk{}
	press(e, "@")
	(<-posts)()
	press(e, "<down>")
	if (<-posts)(); e.Menu().Len != 3 {
		t.Fatalf("the menu has %v", e.Menu().Items())
	}
	for press(e, "<tab>"); e.Completing(); {
		(<-posts)()
	}
	if got := shown(e); got != "@a |" {
		t.Errorf("got %q", got)
	}
}
