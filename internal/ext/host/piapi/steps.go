package piapi

import (
	"encoding/json"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Step is an event of a streamed reply on its way to JavaScript. Partial is left
// out where it is the last one plus the delta; with it in every step, a reply
// would cost the square of its length.
type Step struct {
	Event   ai.Event             `json:"event"`
	Partial *ai.AssistantMessage `json:"partial,omitzero"`
}

// StepEncoder turns the events of one reply after another into steps, all of which must be delivered.
type StepEncoder struct {
	started   bool
	index     int
	timestamp int64
}

// Encode returns the step for the next event.
func (s *StepEncoder) Encode(event ai.Event) Step {
	continues := s.started && s.index == event.Index && s.timestamp == event.Message.Timestamp
	*s = StepEncoder{started: true, index: event.Index, timestamp: event.Message.Timestamp}
	switch event.Type {
	case ai.EventDone, ai.EventError:
		return Step{Event: event}
	case ai.EventTextDelta, ai.EventThinkingDelta, ai.EventToolCallDelta:
		if continues {
			return Step{Event: event}
		}
	}
	return Step{Event: event, Partial: event.Message}
}

// ForeignStep is an event of a reply that an extension's provider streams.
type ForeignStep struct {
	Type  ai.EventType         `json:"type"`
	Index int                  `json:"contentIndex"`
	Delta string               `json:"delta"`
	Block json.RawMessage      `json:"block"` // at the start and the end of a block
	Reply *ai.AssistantMessage `json:"reply"` // at the end
}

// Apply returns the event that the step makes of the reply so far, which it leaves unchanged.
func (s ForeignStep) Apply(last *ai.AssistantMessage) ai.Event {
	event := ai.Event{Type: s.Type, Index: s.Index, Delta: s.Delta, Message: s.Reply}
	if s.Reply != nil {
		return event
	}
	next := *last
	next.Content = slices.Clone(last.Content)
	event.Message = &next
	if block := s.block(next.Content); block != nil && s.Index == len(next.Content) {
		next.Content = append(next.Content, block)
	} else if block != nil && s.Index >= 0 && s.Index < len(next.Content) {
		next.Content[s.Index] = block
	}
	return event
}

// block returns the step's block as it is afterwards, or nil if that does not change.
func (s ForeignStep) block(before ai.Contents) ai.Content {
	switch s.Type {
	case ai.EventTextStart:
		return ai.Text{}
	case ai.EventThinkingStart:
		return ai.Thinking{}
	}
	var whole ai.Contents
	if len(s.Block) > 0 && jsonx.Unmarshal(slices.Concat([]byte("["), s.Block, []byte("]")), &whole) == nil {
		return whole[0]
	}
	if s.Index < 0 || s.Index >= len(before) {
		return nil
	}
	switch block := before[s.Index].(type) {
	case ai.Text:
		return ai.Text{Text: block.Text + s.Delta}
	case ai.Thinking:
		return ai.Thinking{Thinking: block.Thinking + s.Delta}
	}
	return nil
}
