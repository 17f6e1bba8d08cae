package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/jsonx"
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

func (e *Encoded) addSystem(messages []ai.Message, inPlace bool) {
	system := ai.CurrentSystem(messages)
	e.Tools = system.ToolsAdded
	if inPlace {
		system = ai.CurrentSystem(messages[:leadLength(messages)])
	}
	e.Prompt = system.Prompt()
	size := len(e.Prompt)
	for i := range e.Tools {
		tool := &e.Tools[i]
		tool.Parameters = objectSchema(tool.Parameters)
		size += len(tool.Description) + len(tool.Parameters)
	}
	e.Tokens += size / bytesPerToken
}

// objectSchema makes a tool's schema describe a plain object, as the APIs demand. They refuse
// alternatives at the top, so the object gets the properties of all. The tool still checks its own schema.
func objectSchema(schema json.RawMessage) json.RawMessage {
	if kind, _ := jsonx.Tag(schema, "type"); kind == "object" && !bytes.Contains(schema, []byte(`Of"`)) {
		return schema
	}
	type object struct {
		Properties json.RawMessage `json:"properties"`
	}
	var members map[string]json.RawMessage
	if jsonx.Unmarshal(schema, &members) != nil || members == nil {
		members = map[string]json.RawMessage{}
	}
	properties := json.RawMessage("{}")
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		var alternatives []object
		if jsonx.Unmarshal(members[keyword], &alternatives) == nil {
			for _, alternative := range alternatives {
				properties = jsonx.MergeObjects(properties, alternative.Properties)
			}
		}
		delete(members, keyword)
	}
	if string(properties) != "{}" || members["properties"] == nil {
		members["properties"] = jsonx.MergeObjects(properties, members["properties"])
	}
	members["type"] = json.RawMessage(`"object"`)
	return jsonx.Must(members)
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
