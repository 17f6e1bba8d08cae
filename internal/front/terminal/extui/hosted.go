package extui

import (
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/transcript"
	"github.com/tau/tau/internal/tui/theme"
)

// messageState is all that the look of a message depends on. See the host's ts/draw/hosted.ts.
type messageState struct {
	ID            int        `json:"id"`
	Message       ai.Message `json:"message"`
	Streaming     bool       `json:"streaming"`
	Expanded      bool       `json:"expanded"`
	HideThinking  bool       `json:"hideThinking"`
	ThinkingLabel string     `json:"thinkingLabel"`
	OutputPad     int        `json:"outputPad"`
	theme         *theme.Theme
}

// whole returns the host's view of a message, or nil unless an extension has patched the class that draws its role.
// Messages never change, so the host is told again only of another message, or of another look.
func (r *renderers) whole(role string) transcript.WholeView {
	if !slices.Contains(r.offer.Whole, role) {
		return nil
	}
	v := r.nextView()
	var told messageState
	return func(message ai.Message, width int) ([]string, bool) {
		look := r.surface.Look()
		reply, _ := message.(*ai.AssistantMessage)
		state := messageState{
			ID: v.id, Message: message, Streaming: reply != nil && reply.StopReason == ai.StopPending, Expanded: look.Expanded,
			HideThinking: look.Settings.HideThinkingBlock, ThinkingLabel: look.ThinkingLabel, OutputPad: look.Settings.OutputPad, theme: look.Theme,
		}
		if state != told {
			told = state
			r.conn.Notify("draw.message", state)
		}
		lines := v.Render(width)
		return lines, v.pushed.ID != 0 && !v.pushed.Declined
	}
}
