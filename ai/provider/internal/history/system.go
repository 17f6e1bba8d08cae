package history

import (
	"fmt"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/schema"
)

// leadLength counts the system messages that open the conversation.
func leadLength(messages []ai.Message) int {
	for i, message := range messages {
		if _, ok := message.(*ai.SystemMessage); !ok {
			return i
		}
	}
	return len(messages)
}

func (e *Encoded) addSystem(messages []ai.Message, rules Rules, schemas *schema.Cache) {
	system := ai.CurrentSystem(messages)
	e.Tools = system.ToolsAdded
	if rules.SystemInPlace {
		system = ai.CurrentSystem(messages[:leadLength(messages)])
	}
	e.Prompt = system.Prompt()
	size := len(e.Prompt)
	for i := range e.Tools {
		tool := &e.Tools[i]
		tool.Parameters = schemas.Mend(tool.Parameters, rules.Schemas)
		size += len(tool.Description) + len(tool.Parameters)
	}
	e.Tokens += size / bytesPerToken
}

// describeChange words a later system message. Changes to the tools need no words: the request lists those in force.
func describeChange(change *ai.SystemMessage) string {
	var b strings.Builder
	b.WriteString(change.Content)
	for _, section := range change.Sections {
		if section.Removed {
			fmt.Fprintf(&b, "\n\nThe %q part of your instructions no longer applies.", section.Name)
		} else {
			fmt.Fprintf(&b, "\n\nThe %q part of your instructions now reads:\n\n%s", section.Name, section.Text)
		}
	}
	return strings.TrimSpace(b.String())
}
