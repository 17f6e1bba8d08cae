package dialog

import (
	"context"
	"slices"

	"github.com/tau/tau/internal/tui"
)

// Stack is the open dialogs. The latest is shown, and the others wait under it.
type Stack struct {
	Host tui.Host
	// Claim gives a dialog the keyboard, until release is called or another claims it.
	Claim func(tui.Component) (release func())
	open  []*tui.Component
}

// Top returns the dialog to show, or nil.
func (s *Stack) Top() tui.Component {
	if len(s.open) == 0 {
		return nil
	}
	return *s.open[len(s.open)-1]
}

// Push shows a component until remove is called.
func (s *Stack) Push(component tui.Component) (remove func()) {
	s.open = append(s.open, &component)
	release := s.Claim(component)
	return func() {
		s.open = slices.DeleteFunc(s.open, func(other *tui.Component) bool { return other == &component })
		release()
	}
}

// Invalidate makes every dialog draw itself anew.
func (s *Stack) Invalidate() {
	for _, component := range s.open {
		(*component).Invalidate()
	}
}

// Ask shows the dialog that build makes, and waits for its answer or the end of ctx.
// It calls build on the screen's goroutine, so it must itself be called on another.
func Ask[T any](ctx context.Context, s *Stack, build func(done Done[T]) Dialog) (answer T, ok bool) {
	type reply struct {
		answer T
		ok     bool
	}
	replies := make(chan reply, 1)
	var remove func()
	s.Host.Post(func() {
		remove = s.Push(build(func(answer T, ok bool) {
			remove() // at once, so that the next key goes to what lies under it
			select {
			case replies <- reply{answer, ok}:
			default:
			}
		}))
	})
	select {
	case r := <-replies:
		return r.answer, r.ok
	case <-ctx.Done():
		s.Host.Post(func() { remove() })
		return answer, false
	}
}

// Render draws the top dialog, if there is one.
func (s *Stack) Render(width int) []string {
	if top := s.Top(); top != nil {
		return top.Render(width)
	}
	return nil
}
