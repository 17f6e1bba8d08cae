package transcript

import (
	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
)

// run is the blocks that events can still change: the latest reply and its calls.
type run struct {
	reply *replyBlock
	// calls are keyed by their index in the reply, since a call's id may arrive late.
	calls map[int]*toolBlock
}

func (r run) call(id string) *toolBlock {
	for _, tool := range r.calls {
		if tool.call.ID == id {
			return tool
		}
	}
	return &toolBlock{} // a call that another tool made, which is not shown
}

func (r run) abandon() {
	for _, tool := range r.calls {
		tool.abandon()
	}
}

// Apply shows an event of the agent's loop, and ignores any other.
func (t *Transcript) Apply(event agent.Event) {
	switch e := event.(type) {
	case *agent.MessageStart:
		if reply, ok := e.Message.(*ai.AssistantMessage); ok {
			t.startReply(reply)
		}
	case *agent.MessageUpdate:
		t.updateReply(e.Event)
	case *agent.MessageEnd:
		t.endMessage(e.Message)
	case *agent.ToolStart:
		t.run.call(e.ToolCallID).start()
	case *agent.ToolUpdate:
		t.run.call(e.ToolCallID).progress(e.Partial)
	case *agent.ToolEnd:
		t.run.call(e.ToolCallID).finish(e.Result, e.IsError, e.DurationMs)
	case *agent.RunEnd:
		t.run.abandon()
		t.run = run{}
	}
}

func (t *Transcript) startReply(reply *ai.AssistantMessage) {
	t.run.abandon()
	t.run = run{reply: &replyBlock{scene: t.scene, message: reply}, calls: map[int]*toolBlock{}}
	t.blocks = append(t.blocks, t.run.reply)
}

func (t *Transcript) updateReply(event ai.Event) {
	if t.run.reply == nil {
		t.startReply(event.Message)
	}
	if event.Index >= len(event.Message.Content) {
		return
	}
	call, isCall := event.Message.Content[event.Index].(ai.ToolCall)
	switch {
	case !isCall:
		t.run.reply.set(event.Message)
	case event.Type == ai.EventToolCallEnd:
		t.callAt(event.Index).setCall(call)
	default:
		t.callAt(event.Index).stream(call, event.Delta)
	}
}

func (t *Transcript) callAt(index int) *toolBlock {
	if t.run.calls[index] == nil {
		t.run.calls[index] = &toolBlock{scene: t.scene}
		t.blocks = append(t.blocks, t.run.calls[index])
	}
	return t.run.calls[index]
}

func (t *Transcript) endMessage(message ai.Message) {
	switch m := message.(type) {
	case *ai.AssistantMessage:
		t.endReply(m)
	case *ai.ToolResultMessage:
		t.run.call(m.ToolCallID).answer(m)
	case *ai.UserMessage, *ai.CustomMessage:
		t.AddMessage(m)
	}
}

func (t *Transcript) endReply(reply *ai.AssistantMessage) {
	if t.run.reply == nil {
		t.startReply(reply)
	}
	t.run.reply.set(reply)
	for i, content := range reply.Content {
		// The arguments of a call that was cut short are best known from its deltas.
		if call, ok := content.(ai.ToolCall); ok && (!reply.Failed() || t.run.calls[i] == nil) {
			t.callAt(i).setCall(call)
		}
	}
}
