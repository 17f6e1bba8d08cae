package transcript

import (
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/toolview"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/session"
)

// Renderers are extensions' replacements for the transcript's own views. Each
// may be nil, and may return nil to keep the usual view. They are asked once
// for a block, when it first comes into sight, and their lines are never cached here.
type Renderers struct {
	Tool func(name string) *ToolRenderer
	// Message and Entry call expanded, when they draw, to learn how much to show.
	Message func(message *ai.CustomMessage, expanded func() bool) tui.Component
	Entry   func(entry *session.Entry, expanded func() bool) tui.Component
	// Markdown is asked once for each document. The kind is "user", "assistant", "assistant-thinking",
	// "custom" or "summary". Calling changed makes the document draw itself again.
	Markdown func(kind string, changed func()) Transform
	// Whole is asked once for each message, and its view takes the place of all the others.
	Whole func(role string) WholeView
}

// A Transform returns the Markdown to draw in place of a document's source. It must not block.
type Transform = func(source string, streaming bool, width int) string

// transform returns what extensions do to a kind of document, which may be nothing.
func (s *scene) transform(kind string, changed func()) Transform {
	if s.renderers.Markdown != nil {
		if transform := s.renderers.Markdown(kind, changed); transform != nil {
			return transform
		}
	}
	return func(source string, _ bool, _ int) string { return source }
}

// A ToolRenderer draws one call of a tool.
type ToolRenderer struct {
	// Update gets the state of the call before the first frame, and before each frame after a change.
	Update func(toolview.Call)
	// Head and Body replace the parts of a [toolview.View], unless nil. Body is drawn once there is a result.
	Head, Body tui.Component
	// OwnShell leaves out the padding and the background.
	OwnShell bool
}
