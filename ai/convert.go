package ai

import (
	"fmt"
	"strings"
)

// ForModel returns the messages as a model reads them: commands, summaries and
// extensions' messages become user messages, and what is hidden is left out.
func ForModel(messages []Message) []Message {
	out := make([]Message, 0, len(messages))
	for _, message := range messages {
		if converted := forModel(message); converted != nil {
			out = append(out, converted)
		}
	}
	return out
}

func forModel(message Message) Message {
	switch m := message.(type) {
	case *SystemMessage, *UserMessage, *AssistantMessage, *ToolResultMessage:
		return m
	case *CustomMessage:
		return &UserMessage{Content: m.Content, Timestamp: m.Timestamp}
	case *BashMessage:
		if !m.ExcludeFromContext {
			return &UserMessage{Content: TextContents(m.report()), Timestamp: m.Timestamp}
		}
	case *BranchSummaryMessage:
		return summaryMessage("Another direction was tried from this point and then left. Notes on it:", m.Summary, m.Timestamp)
	case *CompactionSummaryMessage:
		return summaryMessage("Earlier messages were removed to make room. Notes on them:", m.Summary, m.Timestamp)
	}
	return nil
}

func summaryMessage(lead, summary string, timestamp int64) Message {
	return &UserMessage{Content: TextContents(lead + "\n\n<summary>\n" + summary + "\n</summary>"), Timestamp: timestamp}
}

func (m *BashMessage) report() string {
	var b strings.Builder
	fmt.Fprintf(&b, "I ran this in the shell:\n<command>\n%s\n</command>\n<output>\n%s\n</output>", m.Command, strings.TrimRight(m.Output, "\n"))
	switch {
	case m.Cancelled:
		b.WriteString("\nI stopped it before it finished.")
	case m.ExitCode != nil && *m.ExitCode != 0:
		fmt.Fprintf(&b, "\nIts exit code was %d.", *m.ExitCode)
	}
	if m.Truncated && m.FullOutputPath != "" {
		fmt.Fprintf(&b, "\nThat is the end of the output; all of it is in %s.", m.FullOutputPath)
	}
	return b.String()
}
