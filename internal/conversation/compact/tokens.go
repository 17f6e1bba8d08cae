// Package compact makes room in a context: it measures the context, chooses
// where to cut it, and has a model summarise what is cut. It also summarises
// branches that the user leaves. It changes no session.
package compact

import (
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

const (
	// bytesPerToken fits English and code. Counting bytes and not characters
	// makes it fit other scripts too, whose characters take more of both.
	bytesPerToken = 4
	imageTokens   = 1200
)

// Tokens estimates the size of messages as a model reads them.
func Tokens(messages ...ai.Message) int {
	total := 0
	for _, message := range messages {
		total += (size(message) + bytesPerToken - 1) / bytesPerToken
	}
	return total
}

func size(message ai.Message) int {
	switch m := message.(type) {
	case *ai.SystemMessage:
		return systemSize(m)
	case *ai.UserMessage:
		return contentSize(m.Content)
	case *ai.AssistantMessage:
		return contentSize(m.Content)
	case *ai.ToolResultMessage:
		return contentSize(m.Content)
	case *ai.CustomMessage:
		return contentSize(m.Content)
	case *ai.BashMessage:
		if !m.ExcludeFromContext {
			return len(m.Command) + len(m.Output)
		}
	case *ai.BranchSummaryMessage:
		return len(m.Summary)
	case *ai.CompactionSummaryMessage:
		return len(m.Summary)
	}
	return 0
}

func systemSize(m *ai.SystemMessage) int {
	total := len(m.Content)
	for _, section := range m.Sections {
		total += len(section.Text)
	}
	for _, tool := range m.ToolsAdded {
		total += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	return total
}

func contentSize(content ai.Contents) int {
	total := 0
	for _, block := range content {
		switch b := block.(type) {
		case ai.Text:
			total += len(b.Text)
		case ai.Thinking:
			total += len(b.Thinking)
		case ai.ToolCall:
			total += len(b.Name) + len(b.Arguments)
		case ai.Image:
			total += imageTokens * bytesPerToken
		}
	}
	return total
}

// ContextTokens returns the size of a context: what the provider counted for
// the latest reply, and an estimate for the messages after it. If no reply has
// been counted since the latest compaction or edit, all of it is an estimate
// and measured is false.
func ContextTokens(c session.Context) (tokens int, measured bool) {
	fresh := c.Messages[c.Fresh:]
	for i, message := range slices.Backward(fresh) {
		if reply, ok := message.(*ai.AssistantMessage); ok && !reply.Failed() {
			if counted := UsageTokens(reply.Usage); counted > 0 {
				return counted + Tokens(fresh[i+1:]...), true
			}
		}
	}
	return Tokens(c.Messages...), false
}

// UsageTokens returns how much of the window a request and its reply took.
func UsageTokens(u ai.Usage) int {
	if u.TotalTokens > 0 {
		return u.TotalTokens
	}
	return u.Input + u.Output + u.CacheRead + u.CacheWrite
}
