package chrome

import (
	"strings"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

// Banner returns the top of the transcript: the version, and the keys that a new user needs.
func Banner(l *look.Look, version string) tui.Func {
	return func(width int) []string {
		return l.Padded(width, func(width int) []string {
			hints := []string{
				l.KeyHint("/", "commands"), l.KeyHint("@", "files"), l.KeyHint("!", "shell"),
				l.Hint("app.interrupt", "stop"), l.Hint("app.exit", "quit"),
			}
			if l.Expanded {
				hints = append(hints,
					l.Hint("tui.input.newLine", "new line"), l.Hint("app.message.followUp", "follow up"),
					l.Hint("app.model.select", "model"), l.Hint("app.thinking.cycle", "thinking"),
					l.Hint("app.history.search", "history"), l.Hint("app.editor.external", "your editor"),
					l.Hint("app.clipboard.pasteImage", "paste an image"), l.KeyHint("/hotkeys", "all keys"))
			} else {
				hints = append(hints, l.Hint("app.tools.expand", "more"))
			}
			return append(text.Wrap(l.Title("τ Tau")+" "+l.Dim(version), width), l.Hints(width, hints...)...)
		})
	}
}

// A Group is the loaded resources of one kind.
type Group struct {
	Kind  string
	Items []Item
}

// Add appends an item.
func (g *Group) Add(name, path string) { g.Items = append(g.Items, Item{name, path}) }

// An Item is a loaded resource.
type Item struct{ Name, Path string }

// Inventory returns the list of what was loaded: by name, or when expanded by path.
func Inventory(l *look.Look, groups []Group) tui.Func {
	const kindWidth = 12
	return func(width int) []string {
		return l.Padded(width, func(width int) (lines []string) {
			for _, group := range groups {
				labels, separator := make([]string, len(group.Items)), ", "
				for i, item := range group.Items {
					if labels[i] = text.OneLine(item.Name); l.Expanded && item.Path != "" {
						labels[i], separator = l.Path(item.Path), "\n"
					}
				}
				if len(labels) > 0 {
					lines = append(lines, look.Hanging(l.Muted(text.Pad(group.Kind, kindWidth)), l.Dim(strings.Join(labels, separator)), width)...)
				}
			}
			return lines
		})
	}
}
