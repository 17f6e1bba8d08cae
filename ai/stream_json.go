package ai

import "github.com/tau/tau/internal/base/jsonx"

// MarshalJSON encodes the event without the growing snapshot, so that a stream
// of events stays linear in size.
func (e Event) MarshalJSON() ([]byte, error) {
	wire := struct {
		Type     EventType         `json:"type"`
		Index    *int              `json:"contentIndex,omitzero"`
		Delta    *string           `json:"delta,omitzero"`
		Content  *string           `json:"content,omitzero"`
		ID       *string           `json:"id,omitzero"`
		ToolName *string           `json:"toolName,omitzero"`
		ToolCall *ToolCall         `json:"toolCall,omitzero"`
		Reason   StopReason        `json:"reason,omitempty"`
		Message  *AssistantMessage `json:"message,omitzero"`
		Error    *AssistantMessage `json:"error,omitzero"`
	}{Type: e.Type, Index: &e.Index}
	switch e.Type {
	case EventStart:
		wire.Index = nil
	case EventDone:
		wire.Index, wire.Reason, wire.Message = nil, e.Message.StopReason, e.Message
	case EventError:
		wire.Index, wire.Reason, wire.Error = nil, e.Message.StopReason, e.Message
	case EventTextDelta, EventThinkingDelta, EventToolCallDelta:
		wire.Delta = &e.Delta
	case EventTextEnd:
		wire.Content = &blockOf[Text](e).Text
	case EventThinkingEnd:
		wire.Content = &blockOf[Thinking](e).Thinking
	case EventToolCallStart:
		call := blockOf[ToolCall](e)
		wire.ID, wire.ToolName = &call.ID, &call.Name
	case EventToolCallEnd:
		wire.ToolCall = blockOf[ToolCall](e)
	}
	return jsonx.Marshal(wire)
}

// blockOf returns the block that e is about, or an empty one if a provider got the index wrong.
func blockOf[T Content](e Event) *T {
	var block T
	if e.Message != nil && e.Index >= 0 && e.Index < len(e.Message.Content) {
		block, _ = e.Message.Content[e.Index].(T)
	}
	return &block
}
