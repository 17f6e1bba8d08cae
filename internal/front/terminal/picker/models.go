// Package picker has the lists that the interactive mode's commands open. Each
// gets its data and reports a choice; none changes the session by itself.
package picker

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/fuzzy"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// ModelList is the models to choose from.
type ModelList struct {
	All []*ai.Model
	// Scoped, if there are any, are listed first. Tab shows all.
	Scoped  []*ai.Model
	Current *ai.Model
	// Query is what the search starts with.
	Query string
}

// Models returns the picker of /model.
func Models(l *look.Look, list ModelList, done dialog.Done[command.Answer]) dialog.Dialog {
	isCurrent := func(m *ai.Model) bool { return list.Current != nil && m.Ref() == list.Current.Ref() }
	lists := [][]*ai.Model{list.All}
	hints := []string{l.Hint("app.models.save", "select as default")}
	if len(list.Scoped) > 0 {
		lists = [][]*ai.Model{list.Scoped, list.All}
		hints = append(hints, l.Hint("tui.input.tab", "scoped/all"))
	}
	p := dialog.NewPicker(l, lists[0], dialog.Spec[*ai.Model]{
		Heading: dialog.Heading{Title: "Model"},
		Row: func(m *ai.Model, selected bool, width int) string {
			return tick(l, isCurrent(m)) + modelRow(l, m, selected, width-2)
		},
		Search: searchModels,
		Detail: describeModel,
		Hints:  hints,
		Empty:  "No provider has credentials yet. Add some with /login.",
		Done: func(m *ai.Model, ok bool) {
			if ok {
				done(command.Answer{Value: m.Ref()}, true)
			} else {
				done.Cancel()
			}
		},
	})
	p.OnKey = func(data string) bool {
		m, ok := p.Selected()
		switch {
		case ok && l.Keys.Matches(data, "app.models.save"):
			done(command.Answer{Value: m.Ref(), AsDefault: true}, true)
		case l.Keys.Matches(data, "tui.input.tab"):
			slices.Reverse(lists)
			p.SetItems(lists[0])
			p.Select(isCurrent)
		default:
			return false
		}
		return true
	}
	if p.SetQuery(list.Query); list.Query == "" {
		p.Select(isCurrent)
	}
	return p
}

// searchModels puts a model whose id was typed in full above those that only contain it.
func searchModels(models []*ai.Model, query string) []*ai.Model {
	var exact, rest []*ai.Model
	for _, m := range fuzzy.Filter(models, query, func(m *ai.Model) string { return m.ID + " " + m.Provider + " " + m.Name }) {
		if strings.EqualFold(m.ID, query) || strings.EqualFold(m.Ref(), query) {
			exact = append(exact, m)
		} else {
			rest = append(rest, m)
		}
	}
	return append(exact, rest...)
}

func tick(l *look.Look, on bool) string {
	if on {
		return l.Fg(theme.Success, "✓ ")
	}
	return "  "
}

func modelRow(l *look.Look, m *ai.Model, selected bool, width int) string {
	const roomForFigures = 56
	name := dialog.Name(l, m.ID, selected) + " " + l.Dim(text.OneLine(m.Provider))
	if width < roomForFigures {
		return name
	}
	price := ""
	if m.Cost.Input+m.Cost.Output > 0 {
		price = dollars(m.Cost.Input) + " / " + dollars(m.Cost.Output)
	}
	return look.Spread(name, l.Muted(fmt.Sprintf("%5s  %14s", look.Tokens(m.ContextWindow), price)), width)
}

func dollars(amount float64) string {
	return "$" + strconv.FormatFloat(math.Round(amount*1000)/1000, 'f', -1, 64)
}

func describeModel(m *ai.Model) string {
	facts := []string{text.OneLine(m.Name), look.Tokens(m.ContextWindow) + " context"}
	if m.Cost.Input+m.Cost.Output > 0 {
		facts = append(facts, dollars(m.Cost.Input)+" in, "+dollars(m.Cost.Output)+" out per million tokens")
	}
	if m.Reasoning {
		facts = append(facts, "thinks")
	}
	if m.AcceptsImages() {
		facts = append(facts, "sees images")
	}
	return strings.TrimPrefix(strings.Join(facts, " · "), " · ")
}

// Thinking returns the picker of /thinking.
func Thinking(l *look.Look, levels []ai.ThinkingLevel, current ai.ThinkingLevel, done dialog.Done[command.Answer]) dialog.Dialog {
	p := dialog.NewPicker(l, levels, dialog.Spec[ai.ThinkingLevel]{
		Heading: dialog.Heading{Title: "Thinking level", Intro: l.Muted("Higher levels reason for longer, and cost more.")},
		Row: func(level ai.ThinkingLevel, selected bool, _ int) string {
			gauge := strings.Repeat("■", slices.Index(ai.ThinkingLevels(), level))
			return tick(l, level == current) + text.Pad(dialog.Name(l, string(level), selected), 9) + l.Fg(look.ThinkingToken(level), gauge)
		},
		Search: dialog.Fuzzy(func(level ai.ThinkingLevel) string { return string(level) }),
		Hints:  []string{l.Hint("app.thinking.save", "select as default")},
		Done:   func(level ai.ThinkingLevel, ok bool) { done(command.Answer{Value: string(level)}, ok) },
	})
	p.OnKey = func(data string) bool {
		level, ok := p.Selected()
		if ok = ok && l.Keys.Matches(data, "app.thinking.save"); ok {
			done(command.Answer{Value: string(level), AsDefault: true}, true)
		}
		return ok
	}
	p.Select(func(level ai.ThinkingLevel) bool { return level == current })
	return p
}
