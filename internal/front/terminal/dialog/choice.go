package dialog

import (
	"strings"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
)

// searchAbove is the number of choices above which a list can be searched.
const searchAbove = 10

// An Option is one of a few answers to a question.
type Option[T any] struct {
	Label, Note string
	Value       T
}

// Choice returns a dialog that asks for one of the options, with the first one selected.
func Choice[T any](l *look.Look, heading Heading, options []Option[T], done Done[T]) *Picker[Option[T]] {
	labelWidth := 0
	for _, option := range options {
		labelWidth = max(labelWidth, text.Width(option.Label))
	}
	spec := Spec[Option[T]]{
		Heading: heading,
		Row: func(option Option[T], selected bool, _ int) string {
			label := Name(l, option.Label, selected)
			if option.Note == "" {
				return label
			}
			return text.Pad(label, labelWidth+2) + l.Muted(text.OneLine(option.Note))
		},
		Detail: func(option Option[T]) string { // what its row has no room for
			used := text.Width(option.Label)
			if option.Note != "" {
				used = labelWidth + 2 + text.Width(option.Note)
			}
			if width, _ := l.Host.Size(); used <= width-len(" >  ") {
				return ""
			}
			return strings.TrimSpace(text.Sanitize(option.Label + " " + option.Note))
		},
		Done: func(option Option[T], ok bool) { done(option.Value, ok) },
	}
	if len(options) > searchAbove {
		spec.Search = Fuzzy(func(option Option[T]) string { return option.Label + " " + option.Note })
	}
	return NewPicker(l, options, spec)
}

// Confirm returns a dialog that asks yes or no. Only yes is reported as an answer.
func Confirm(l *look.Look, heading Heading, done Done[bool]) Dialog {
	options := []Option[bool]{{Label: "Yes", Value: true}, {Label: "No"}}
	return Choice(l, heading, options, func(yes, _ bool) { done(yes, yes) })
}

// Name draws the main text of a row.
func Name(l *look.Look, name string, selected bool) string {
	if name = text.OneLine(name); selected {
		return l.Accent(name)
	}
	return name
}
