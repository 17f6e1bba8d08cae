package transcript

import (
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/tui"
)

// A WholeView draws a message with the empty line above it. While it reports false, the usual view shows.
type WholeView = func(message ai.Message, width int) (lines []string, ok bool)

// A wholeSlot holds the [WholeView] of one block, if extensions have one.
type wholeSlot struct {
	view    WholeView
	madeFor *Renderers
}

func (w *wholeSlot) render(s *scene, message ai.Message, width int) ([]string, bool) {
	if w.madeFor != s.renderers {
		if w.view, w.madeFor = nil, s.renderers; s.renderers.Whole != nil {
			w.view = s.renderers.Whole(message.Role())
		}
	}
	if w.view == nil {
		return nil, false
	}
	return w.view(message, width)
}

// replaceable returns usual, or a block that shows it until extensions have drawn the message.
func (s *scene) replaceable(message ai.Message, images []ai.Image, usual tui.Component) tui.Component {
	if s.renderers.Whole == nil {
		return usual
	}
	view := s.renderers.Whole(message.Role())
	if view == nil {
		return usual
	}
	return &replaced{Component: usual, message: message, view: view, pictures: block{draw: func(width int) []string { return s.pictures(images, width) }}}
}

type replaced struct {
	tui.Component
	message  ai.Message
	view     WholeView
	pictures block
}

func (r *replaced) Render(width int) []string {
	if lines, ok := r.view(r.message, width); ok {
		return slices.Concat(lines, r.pictures.Render(width))
	}
	return r.Component.Render(width)
}
