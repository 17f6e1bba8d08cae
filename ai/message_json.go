package ai

import (
	"bytes"
	"encoding/json"

	"github.com/tau/tau/internal/base/jsonx"
)

// Messages is a list of messages that decodes from JSON.
type Messages []Message

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Messages) UnmarshalJSON(data []byte) error { return jsonx.Unmarshal(data, m) }

// DecodeMessage decodes a message of any role.
func DecodeMessage(data []byte) (Message, error) {
	role, err := jsonx.Tag(data, "role")
	if err != nil {
		return nil, err
	}
	message := emptyMessage(role)
	if message == nil {
		return &UnknownMessage{RoleName: role, JSON: bytes.Clone(data)}, nil
	}
	if own, ok := message.(json.Unmarshaler); ok {
		err = own.UnmarshalJSON(data) // a decoder would first read all of it once more, to find its end
	} else {
		err = jsonx.UnmarshalRounding(data, message)
	}
	if err != nil {
		return nil, err
	}
	return message, nil
}

func emptyMessage(role string) Message {
	switch role {
	case "system":
		return new(SystemMessage)
	case "user":
		return new(UserMessage)
	case "assistant":
		return new(AssistantMessage)
	case "toolResult":
		return new(ToolResultMessage)
	case "bashExecution":
		return new(BashMessage)
	case "custom", "hookMessage": // the second is its name before session format 3
		return new(CustomMessage)
	case "branchSummary":
		return new(BranchSummaryMessage)
	case "compactionSummary":
		return new(CompactionSummaryMessage)
	}
	return nil
}

// MarshalJSON implements [json.Marshaler].
func (m *SystemMessage) MarshalJSON() ([]byte, error) {
	type fields SystemMessage
	return jsonx.Tagged("role", m.Role(), (*fields)(m))
}

// MarshalJSON implements [json.Marshaler].
func (m *UserMessage) MarshalJSON() ([]byte, error) { return jsonx.Marshal(m) }

// MarshalJSON implements [json.Marshaler].
func (m *AssistantMessage) MarshalJSON() ([]byte, error) { return jsonx.Marshal(m) }

// MarshalJSON implements [json.Marshaler].
func (m *ToolResultMessage) MarshalJSON() ([]byte, error) { return jsonx.Marshal(m) }

// MarshalJSON implements [json.Marshaler].
func (m *BashMessage) MarshalJSON() ([]byte, error) {
	type fields BashMessage
	return jsonx.Tagged("role", m.Role(), (*fields)(m))
}

// MarshalJSON implements [json.Marshaler].
func (m *BranchSummaryMessage) MarshalJSON() ([]byte, error) {
	type fields BranchSummaryMessage
	return jsonx.Tagged("role", m.Role(), (*fields)(m))
}

// MarshalJSON implements [json.Marshaler].
func (m *CompactionSummaryMessage) MarshalJSON() ([]byte, error) {
	type fields CompactionSummaryMessage
	return jsonx.Tagged("role", m.Role(), (*fields)(m))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *AssistantMessage) UnmarshalJSON(data []byte) error {
	type fields AssistantMessage
	// Naming the role keeps it out of Extra.
	return jsonx.UnmarshalRounding(data, &struct {
		Role string `json:"role"`
		*fields
	}{fields: (*fields)(m)})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *ToolResultMessage) UnmarshalJSON(data []byte) error {
	type fields ToolResultMessage
	// Naming the role keeps it out of Extra.
	return jsonx.UnmarshalRounding(data, &struct {
		Role string `json:"role"`
		*fields
	}{fields: (*fields)(m)})
}

// MarshalJSON implements [json.Marshaler].
func (m *UnknownMessage) MarshalJSON() ([]byte, error) { return m.JSON, nil }

// MarshalJSON implements [json.Marshaler].
func (m *CustomMessage) MarshalJSON() ([]byte, error) {
	type fields CustomMessage
	if !m.Plain {
		return jsonx.Tagged("role", m.Role(), (*fields)(m))
	}
	return jsonx.Tagged("role", m.Role(), struct {
		*fields
		Content string `json:"content"`
	}{(*fields)(m), m.Content.Text()})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *CustomMessage) UnmarshalJSON(data []byte) error {
	type fields CustomMessage
	wire := struct {
		*fields
		Content json.RawMessage `json:"content"`
	}{fields: (*fields)(m)}
	if err := jsonx.UnmarshalRounding(data, &wire); err != nil || wire.Content == nil {
		return err
	}
	m.Plain = isJSONString(wire.Content)
	return m.Content.UnmarshalJSON(wire.Content)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *SystemMessage) UnmarshalJSON(data []byte) error {
	type fields SystemMessage
	wire := struct {
		*fields
		Content Contents `json:"content"`
	}{fields: (*fields)(m)}
	err := jsonx.UnmarshalRounding(data, &wire)
	m.Content = wire.Content.Text()
	return err
}
