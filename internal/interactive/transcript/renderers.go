package transcript

import (
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/interactive/toolview"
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
