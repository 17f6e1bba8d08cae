package picker

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/internal/audit/inspect"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

type parts struct {
	*dialog.Picker[*inspect.Part]
	look *look.Look
	done dialog.Done[int]
	all  []*inspect.Part
}

// Context returns the picker of /context. It reports the index of a part that the user wants dropped.
// It starts on the part at an index, or if that is negative on the first one that the cache does not cover.
func Context(l *look.Look, report *inspect.Report, start int, done dialog.Done[int]) dialog.Dialog {
	p := &parts{look: l, done: done}
	for i := range report.Parts {
		p.all = append(p.all, &report.Parts[i])
	}
	p.Picker = dialog.NewPicker(l, p.all, dialog.Spec[*inspect.Part]{
		Heading: dialog.Heading{Title: "The next request", Intro: contextIntro(l, report)},
		Row:     p.row,
		Search:  containing(func(part *inspect.Part) string { return string(part.Kind) + " " + part.Name + " " + part.Text }),
		Detail: func(part *inspect.Part) string {
			return strings.TrimSuffix("From "+l.Path(part.Source)+", "+text.OneLine(part.Change), ", ")
		},
		Verb:  "read",
		Hints: []string{l.Hint("app.session.delete", "drop a message")},
		Rows:  14,
		OnKey: p.key,
		Done:  p.read,
	})
	if p.MoveTo(start); start < 0 {
		p.Select(func(part *inspect.Part) bool { return part.CacheBreak })
	}
	return p
}

func contextIntro(l *look.Look, report *inspect.Report) string {
	const barWidth = 20
	summary := fmt.Sprintf("about %s tokens, %.1f%% of %s", look.Tokens(report.Tokens), 100*report.Share(), look.Tokens(report.Model.ContextWindow))
	lines := []string{l.Accent(report.Bar(barWidth)) + " " + summary}
	for _, note := range report.Notes {
		lines = append(lines, l.Muted(text.OneLine(note)))
	}
	return strings.Join(lines, "\n")
}

func (p *parts) row(part *inspect.Part, selected bool, width int) string {
	l := p.look
	line := l.Muted(fmt.Sprintf("%5s ", look.Tokens(part.Tokens))) + l.Dim(text.Pad(string(part.Kind), 8)) + dialog.Name(l, l.Path(part.Name), selected)
	var flags []string
	if part.Change != "" {
		flags = append(flags, "by extension")
	}
	if part.CacheBreak {
		flags = append(flags, "cache ends here")
	}
	return look.Spread(line, l.Fg(theme.Warning, strings.Join(flags, ", ")), width)
}

func (p *parts) read(part *inspect.Part, ok bool) {
	if !ok {
		p.done.Cancel()
		return
	}
	heading := dialog.Heading{Title: string(part.Kind) + " " + look.Excerpt(p.look.Path(part.Name))}
	p.Open(dialog.NewReader(p.look, heading, part.Text, func() { p.Open(nil) }))
}

func (p *parts) key(data string) bool {
	part, ok := p.Selected()
	if !ok || !p.look.Keys.Matches(data, "app.session.delete") {
		return false
	}
	if part.EntryID == "" {
		p.Report(errors.New("only a stored message can be dropped"))
		return true
	}
	heading := dialog.Heading{Title: "Drop this message from the context?", Intro: p.look.Muted("The model no longer sees it. The session's history keeps it.")}
	p.Open(dialog.Confirm(p.look, heading, func(yes, _ bool) {
		if p.Open(nil); yes {
			p.done(slices.Index(p.all, part), true)
		}
	}))
	return true
}
