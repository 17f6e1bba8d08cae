// Package chrome has the fixed parts of the screen: the header, the footer, the
// status in the editor's rule, the waiting messages and extensions' widgets.
package chrome

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// Facts are what the footer shows.
type Facts struct {
	Branch, SessionName string
	Model               *ai.Model
	Thinking            ai.ThinkingLevel
	// Usage is the session's total, and Latest that of the latest reply.
	Usage, Latest ai.Usage
	// Subscription says that the model is paid for by a plan, so that the cost is only what a key would have paid.
	Subscription bool
	// ContextTokens is the size of the context, or negative if that is unknown.
	ContextTokens int
	// Statuses are extensions' styled texts, by key.
	Statuses map[string]string
}

// Footer shows the facts under the editor.
type Footer struct {
	tui.Cache
	look  *look.Look
	facts Facts
}

// NewFooter returns a footer without facts.
func NewFooter(l *look.Look) *Footer {
	return &Footer{look: l, facts: Facts{Statuses: map[string]string{}}}
}

// Facts returns what the footer shows.
func (f *Footer) Facts() Facts { return f.facts }

// Update lets change edit the facts.
func (f *Footer) Update(change func(*Facts)) {
	change(&f.facts)
	f.Invalidate()
}

// Render implements [tui.Component].
func (f *Footer) Render(width int) []string { return f.Lines(width, f.draw) }

func (f *Footer) draw(width int) []string {
	usage := f.usage()
	model := f.model(true)
	if text.Width(strings.Join(usage, " "))+2+text.Width(model) > width {
		model = f.model(false)
	}
	// The use of the context comes last and matters most, so the first figures give way.
	for len(usage) > 0 && text.Width(strings.Join(usage, " "))+2+text.Width(model) > width {
		usage = usage[1:]
	}
	lines := []string{f.place(width), look.Spread(strings.Join(usage, " "), model, width)}
	var statuses []string
	for _, key := range slices.Sorted(maps.Keys(f.facts.Statuses)) {
		statuses = append(statuses, strings.Join(strings.Fields(f.facts.Statuses[key]), " "))
	}
	if len(statuses) > 0 {
		lines = append(lines, text.Truncate(strings.Join(statuses, " "), width, "…"))
	}
	return lines
}

// place names the folder, the branch and the session. A long path loses its start.
func (f *Footer) place(width int) string {
	dir, rest := look.HomePath(f.look.Dir), ""
	if f.facts.Branch != "" {
		rest += " (" + text.OneLine(f.facts.Branch) + ")"
	}
	if f.facts.SessionName != "" {
		rest += " · " + text.OneLine(f.facts.SessionName)
	}
	dir = look.Ending(dir, max(width-text.Width(rest), width/2))
	return f.look.Dim(text.Truncate(dir+rest, width, "…"))
}

func (f *Footer) usage() (parts []string) {
	l, u := f.look, f.facts.Usage
	add := func(label string, tokens int) {
		if tokens > 0 {
			parts = append(parts, l.Dim(label+look.Tokens(tokens)))
		}
	}
	add("↑", u.Input)
	add("↓", u.Output)
	add("R", u.CacheRead)
	add("W", u.CacheWrite)
	if last := f.facts.Latest; u.CacheRead+u.CacheWrite > 0 && last.Input+last.CacheRead+last.CacheWrite > 0 {
		parts = append(parts, l.Dim(fmt.Sprintf("CH%.1f%%", 100*float64(last.CacheRead)/float64(last.Input+last.CacheRead+last.CacheWrite))))
	}
	if f.facts.Subscription {
		parts = append(parts, l.Dim(u.Cost.Text(3)+" (sub)"))
	} else if u.Cost.Total > 0 || u.Cost.Unknown {
		parts = append(parts, l.Dim(u.Cost.Text(3)))
	}
	if m := f.facts.Model; m != nil && m.ContextWindow > 0 {
		parts = append(parts, f.context(m.ContextWindow))
	}
	return parts
}

func (f *Footer) context(window int) string {
	percent := 100 * float64(f.facts.ContextTokens) / float64(window)
	used, color := fmt.Sprintf("%.1f%%", percent), theme.Dim
	switch {
	case percent < 0:
		used = "?"
	case percent > 90:
		color = theme.Error
	case percent > 70:
		color = theme.Warning
	}
	if used += "/" + look.Tokens(window); f.look.Settings.Compaction.Enabled {
		used += " (auto)"
	}
	return f.look.Fg(color, used)
}

func (f *Footer) model(withProvider bool) string {
	l, m := f.look, f.facts.Model
	if m == nil {
		return l.Fg(theme.Warning, "no model: /login")
	}
	label := l.Muted(text.OneLine(m.ID))
	if withProvider {
		label = l.Dim("("+text.OneLine(m.Provider)+") ") + label
	}
	switch {
	case !m.Reasoning:
		return label
	case f.facts.Thinking == ai.ThinkingOff:
		return label + l.Dim(" · thinking off")
	}
	return label + l.Dim(" · ") + l.Fg(look.ThinkingToken(f.facts.Thinking), string(f.facts.Thinking))
}
