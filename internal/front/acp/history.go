package acp

import (
	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

const compacted = "The earlier conversation was summarized for the model."

// replay sends the current branch, with what compaction has taken from the model.
// The protocol wants it before the response, so it is not held like other updates.
func (t *thread) replay(branch []*session.Entry) {
	write := func(updates ...sdk.SessionUpdate) {
		for _, update := range updates {
			t.write(update)
		}
	}
	for _, entry := range branch {
		switch message := entry.Message().(type) {
		case nil:
			if entry.Type() == session.TypeCompaction {
				write(aside(compacted))
			}
		case *ai.AssistantMessage:
			write(t.calls.abandon()...)
			write(chunks(message)...)
			if message.StopReason == ai.StopError {
				write(aside("Error: " + message.ErrorMessage))
			}
			for _, call := range message.Content.ToolCalls() {
				write(t.calls.begin(t.describe(call.Name, call.Arguments), call.ID))
			}
		case *ai.ToolResultMessage:
			write(t.calls.end(message.ToolCallID, message.Content, message.Details, message.IsError)...)
		case *ai.BashMessage:
			write(sdk.UpdateUserMessageText("!"+message.Command), t.calls.begin(shellCall(message.Command), shellID))
			write(t.calls.endShell(message)...)
		default:
			write(chunks(message)...)
		}
	}
	write(t.calls.abandon()...)
}

// chunks returns the updates that show what a whole message says.
func chunks(message ai.Message) (updates []sdk.SessionUpdate) {
	var content ai.Contents
	chunk := sdk.UpdateAgentMessage
	switch message := message.(type) {
	case *ai.UserMessage:
		content, chunk = message.Content, sdk.UpdateUserMessage
	case *ai.AssistantMessage:
		content = message.Content
	case *ai.CustomMessage:
		if message.Display {
			return []sdk.SessionUpdate{aside(message.Content.Text())}
		}
	}
	for _, block := range content {
		switch block := block.(type) {
		case ai.Text:
			updates = append(updates, chunk(sdk.TextBlock(block.Text)))
		case ai.Image:
			updates = append(updates, chunk(sdk.ImageBlock(block.Data, block.MimeType)))
		case ai.Thinking:
			if block.Thinking != "" {
				updates = append(updates, sdk.UpdateAgentThoughtText(block.Thinking))
			}
		}
	}
	return updates
}
