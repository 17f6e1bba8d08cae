// Package look holds what all views of the interactive mode share: the theme,
// the key bindings, the display settings, and ways to draw and to word things.
package look

import (
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/markdown"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/internal/workspace/config"
)

// Look is shared by pointer and belongs to the screen's goroutine. Whoever
// changes it invalidates the views.
type Look struct {
	Host     tui.Host
	Theme    *theme.Theme
	Keys     *keys.Bindings
	Settings *config.Settings
	// Dir is the session's working directory.
	Dir string
	// Expanded shows tools' output and summaries in full.
	Expanded bool
	// ThinkingLabel, if set, stands for hidden thinking in place of the usual word.
	ThinkingLabel string
	Hyperlinks    bool
	// Picture draws an image. It is nil if the terminal cannot.
	Picture func(ai.Image) tui.Component
}

// Fg returns s in a colour of the theme.
func (l *Look) Fg(token theme.Token, s string) string { return l.Theme.Fg(token, s) }

// Muted returns s in the colour of secondary text.
func (l *Look) Muted(s string) string { return l.Fg(theme.Muted, s) }

// Dim returns s in the colour of hints.
func (l *Look) Dim(s string) string { return l.Fg(theme.Dim, s) }

// Accent returns s in the colour of what is selected or named.
func (l *Look) Accent(s string) string { return l.Fg(theme.Accent, s) }

// Title returns s as the heading of a dialog or report.
func (l *Look) Title(s string) string { return theme.Bold(l.Accent(s)) }

// Style returns a style that follows changes of the theme.
func (l *Look) Style(token theme.Token) tui.Style {
	return func(s string) string { return l.Theme.Style(token)(s) }
}

// Key returns the first key that is bound to an action, or "".
func (l *Look) Key(action string) string { return l.Keys.First(action) }

// Hint says what an action's key does. It is empty if the action has no key.
func (l *Look) Hint(action, effect string) string { return l.KeyHint(l.Key(action), effect) }

// KeyHint says what a key does.
func (l *Look) KeyHint(key, effect string) string {
	if key == "" {
		return ""
	}
	return l.Muted(key) + l.Dim(" "+effect)
}

// Hints lays hints out in lines, never breaking one in two. It skips empty ones.
func (l *Look) Hints(width int, hints ...string) (lines []string) {
	for _, hint := range hints {
		if hint == "" {
			continue
		}
		if last := len(lines) - 1; last >= 0 && text.Width(lines[last])+text.Width(" · "+hint) <= width {
			lines[last] += l.Dim(" · ") + hint
		} else {
			lines = append(lines, text.Truncate(hint, width, "…"))
		}
	}
	return lines
}

// More says what is folded away, and how to see it.
func (l *Look) More(what string) string {
	if key := l.Key("app.tools.expand"); key != "" {
		what += " (" + key + ")"
	}
	return l.Dim("… " + what)
}

// Markdown returns a view of a document, whose ordinary text has the base style.
func (l *Look) Markdown(document string, pad int, base tui.Style) *markdown.Markdown {
	styles := markdown.StylesOf(l.Theme)
	styles.CodeIndent = text.Sanitize(l.Settings.Markdown.CodeBlockIndent)
	return markdown.New(document, markdown.Options{Styles: styles, PadX: pad, Base: base, Hyperlinks: l.Hyperlinks})
}

// Padded draws a paragraph of the transcript: an empty line, and the body between the margins.
func (l *Look) Padded(width int, body func(width int) []string) []string {
	pad := l.Settings.OutputPad
	return Spaced(tui.Frame(body(tui.Inner(width, pad)), width, pad, 0, nil))
}

// Panel is [Look.Padded] on a background. If the theme has no colour for that,
// a bar down the left side takes its place.
func (l *Look) Panel(width int, background, bar theme.Token, body func(width int) []string) []string {
	if l.Theme.Opening(background) != "" {
		pad := l.Settings.OutputPad
		return Spaced(tui.Frame(body(tui.Inner(width, pad)), width, pad, 1, l.Theme.Style(background)))
	}
	glyph := "│"
	if background == theme.UserMessageBg {
		glyph = "▌"
	}
	return Spaced(Prefixed(l.Fg(bar, glyph)+" ", body(max(width-2, 1))))
}

// Spaced returns lines below an empty one, unless there are none.
func Spaced(lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return append([]string{""}, lines...)
}

// Prefixed returns a copy of lines with a prefix on each.
func Prefixed(prefix string, lines []string) []string {
	prefixed := make([]string, len(lines))
	for i, line := range lines {
		prefixed[i] = prefix + line
	}
	return prefixed
}

// Wrapped wraps each of lines to the width.
func Wrapped(width int, lines ...string) (rows []string) {
	for _, line := range lines {
		rows = append(rows, text.Wrap(line, width)...)
	}
	return rows
}

// Hanging wraps body after a label, and indents the further rows to match.
func Hanging(label, body string, width int) []string {
	indent := text.Width(label)
	if indent > width*2/3 {
		return text.Wrap(label+body, width)
	}
	rows := text.Wrap(body, width-indent)
	return append([]string{label + rows[0]}, Prefixed(text.Spaces(indent), rows[1:])...)
}

// Spread puts left and right at the two ends of a line. If they do not fit, left is cut first.
func Spread(left, right string, width int) string {
	right = text.Truncate(right, width, "…")
	room := width - text.Width(right)
	if right == "" {
		return text.Truncate(left, width, "…")
	}
	return text.Pad(text.Truncate(left, max(room-2, 0), "…"), room) + right
}

// Aside is [Spread] for a note that gives way where it would leave the line less than half of the width.
func Aside(line, note string, width int) string {
	if text.Width(note)+2 > width/2 {
		return line
	}
	return Spread(line, note, width)
}

// ThinkingToken returns the colour of a thinking level.
func ThinkingToken(level ai.ThinkingLevel) theme.Token {
	if !level.Valid() {
		return theme.ThinkingOff
	}
	return theme.Token("thinking" + strings.ToUpper(string(level[:1])) + string(level[1:]))
}
