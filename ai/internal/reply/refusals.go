package reply

import (
	"encoding/json"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// refusalsMember of a stored reply lists what the provider refused before it gave that reply.
const refusalsMember = "tauRefusals"

// Refusals returns the errors that led up to a reply, and its own if it failed.
// They tell what later requests to the same model must leave out.
func Refusals(m *ai.AssistantMessage) (refusals []string) {
	if stored := m.Extra[refusalsMember]; stored != nil {
		var earlier []string                  // declared here, so that the many replies without any allocate nothing
		_ = jsonx.Unmarshal(stored, &earlier) // without them the provider is asked again
		refusals = earlier
	}
	if m.StopReason == ai.StopError {
		refusals = append(refusals, m.ErrorMessage)
	}
	return refusals
}

// Failed returns the reply as it would be stored if it failed now with message.
func (b *Builder) Failed(message string) *ai.AssistantMessage {
	failed := b.Message
	failed.StopReason, failed.ErrorMessage = ai.StopError, message
	return &failed
}

// KeepRefusals makes the reply carry the [Refusals] of an attempt that it replaces.
func (b *Builder) KeepRefusals(failed *ai.AssistantMessage) {
	b.Message.Extra = map[string]json.RawMessage{refusalsMember: jsonx.Must(Refusals(failed))}
}
