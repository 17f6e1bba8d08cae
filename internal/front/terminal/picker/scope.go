package picker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
)

// scope ticks and orders the models that a key cycles through.
type scope struct {
	*dialog.Picker[*ai.Model]
	look   *look.Look
	all    []*ai.Model
	ticked []*ai.Model
	done   dialog.Done[command.Answer]
}

// Scope returns the picker of /scoped-models. Closing it reports the ticked models; none stands for all.
func Scope(l *look.Look, list ModelList, done dialog.Done[command.Answer]) dialog.Dialog {
	s := &scope{look: l, all: list.All, ticked: slices.Clone(list.Scoped), done: done}
	s.Picker = dialog.NewPicker(l, nil, dialog.Spec[*ai.Model]{
		Heading: dialog.Heading{Title: "Models to cycle through"},
		Row: func(m *ai.Model, selected bool, width int) string {
			return tick(l, s.index(m) >= 0) + modelRow(l, m, selected, width-2)
		},
		Search: searchModels,
		Note:   s.note,
		Verb:   "tick",
		Hints: []string{
			l.Hint("app.models.enableAll", "all"), l.Hint("app.models.clearAll", "none"), l.Hint("app.models.toggleProvider", "provider"),
			l.Hint("app.models.reorderUp", "earlier"), l.Hint("app.models.reorderDown", "later"), l.Hint("app.models.save", "save"),
		},
		Empty: "No provider has credentials yet. Add some with /login.",
		OnKey: s.key,
		Done: func(m *ai.Model, ok bool) {
			if ok {
				s.set(s.index(m) < 0, m)
			} else {
				s.finish(false)
			}
		},
	})
	s.set(true)
	return s
}

func (s *scope) finish(asDefault bool) {
	var refs []string
	for _, m := range s.ticked {
		refs = append(refs, m.Ref())
	}
	s.done(command.Answer{Value: strings.Join(refs, ","), AsDefault: asDefault}, true)
}

func (s *scope) note() string {
	if len(s.ticked) == 0 {
		return s.look.Muted("none ticked: all are used")
	}
	return s.look.Muted(fmt.Sprintf("%d ticked", len(s.ticked)))
}

func (s *scope) index(m *ai.Model) int {
	return slices.IndexFunc(s.ticked, func(other *ai.Model) bool { return other.ID == m.ID && other.Provider == m.Provider })
}

// set ticks or unticks models, and lists the ticked ones first, in their order.
func (s *scope) set(on bool, models ...*ai.Model) {
	for _, m := range models {
		if i := s.index(m); on && i < 0 {
			s.ticked = append(s.ticked, m)
		} else if !on && i >= 0 {
			s.ticked = slices.Delete(s.ticked, i, i+1)
		}
	}
	selected, _ := s.Selected()
	unticked := slices.DeleteFunc(slices.Clone(s.all), func(m *ai.Model) bool { return s.index(m) >= 0 })
	s.SetItems(slices.Concat(s.ticked, unticked))
	s.Select(func(m *ai.Model) bool { return selected != nil && m.Ref() == selected.Ref() })
}

func (s *scope) key(data string) bool {
	selected, ok := s.Selected()
	switch bound := func(action string) bool { return s.look.Keys.Matches(data, "app.models."+action) }; {
	case bound("save"):
		s.finish(true)
	case !ok:
		return false
	case bound("enableAll"), bound("clearAll"):
		s.set(bound("enableAll"), s.Shown()...)
	case bound("toggleProvider"):
		siblings := slices.DeleteFunc(slices.Clone(s.all), func(m *ai.Model) bool { return m.Provider != selected.Provider })
		s.set(slices.ContainsFunc(siblings, func(m *ai.Model) bool { return s.index(m) < 0 }), siblings...)
	case bound("reorderUp"):
		s.move(selected, -1)
	case bound("reorderDown"):
		s.move(selected, 1)
	default:
		return false
	}
	return true
}

func (s *scope) move(m *ai.Model, by int) {
	if from := s.index(m); from >= 0 && from+by >= 0 && from+by < len(s.ticked) {
		s.ticked[from], s.ticked[from+by] = s.ticked[from+by], s.ticked[from]
		s.set(true)
	}
}
