package harness

import (
	"fmt"

	"github.com/tau/tau/ai"
)

// adoptWindow gives the selected model the window that its server turned out to
// have, so that compaction makes room for that one. It holds until a model is chosen again.
func (m *modelChoice) adoptWindow(asked *ai.Model, failure *ai.Failure) {
	if failure == nil || failure.Window == 0 {
		return
	}
	if model := m.narrow(asked, failure.Window); model != nil {
		m.session.bus.publish(&ModelChange{Model: model})
		m.session.Warn(fmt.Sprintf("The server gives %s a window of %d tokens, not %d, so Tau takes that as the window. Raise it in the server if the model takes more, or set contextWindow in models.json to match.",
			model.Ref(), model.ContextWindow, asked.ContextWindow))
	}
}

// narrow lowers the selected model's window and returns the model, or nil if the selection is another model or no larger.
func (c *selection) narrow(asked *ai.Model, window int) *ai.Model {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !sameModel(c.chosen.model, asked) || c.chosen.model.ContextWindow <= window {
		return nil
	}
	model := *c.chosen.model
	model.ContextWindow, model.MaxTokens = window, min(model.MaxTokens, window/2)
	c.chosen.model = &model
	return c.chosen.model
}
