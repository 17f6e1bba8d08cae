package session

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Type says what an entry records.
type Type string

// The types of entry. Files may hold others, which are kept as they are.
const (
	TypeMessage       Type = "message"
	TypeModelChange   Type = "model_change"
	TypeThinkingLevel Type = "thinking_level_change"
	TypeUsage         Type = "usage"
	TypeCompaction    Type = "compaction"
	TypeBranchSummary Type = "branch_summary"
	TypeContextEdit   Type = "context_edit"
	TypeCustom        Type = "custom"
	TypeCustomMessage Type = "custom_message"
	TypeLabel         Type = "label"
	TypeName          Type = "session_info"
)

// Data is what an entry records, apart from its place in the tree: a
// [*Message], [*ModelChange], [*ThinkingLevelChange], [*Usage], [*Compaction],
// [*BranchSummary], [*ContextEdit], [*Custom], [*Label], [*Name] or [*Unknown].
// A value must not change once it is appended.
type Data interface{ entryType() Type }

// Message is a message of the conversation. An [*ai.CustomMessage] is stored
// as an entry of [TypeCustomMessage], any other as one of [TypeMessage].
type Message struct {
	Message ai.Message `json:"message"`
}

// ModelChange records the choice of a model.
type ModelChange struct {
	Provider string `json:"provider"`
	ModelID  string `json:"modelId"`
}

// ThinkingLevelChange records the choice of a thinking level.
type ThinkingLevelChange struct {
	ThinkingLevel ai.ThinkingLevel `json:"thinkingLevel"`
}

// Usage records tokens spent outside the conversation.
type Usage struct {
	Kind     string   `json:"kind"`
	Provider string   `json:"provider"`
	Model    string   `json:"model"`
	Usage    ai.Usage `json:"usage"`
	Note     string   `json:"note,omitempty"`
}

// Compaction replaces the start of the context by a summary.
type Compaction struct {
	Summary string `json:"summary"`
	// FirstKeptEntryID is where the messages that stay begin. Append takes "" to keep none.
	FirstKeptEntryID string          `json:"firstKeptEntryId"`
	TokensBefore     int             `json:"tokensBefore"`
	Details          json.RawMessage `json:"details,omitzero"`
	Usage            *ai.Usage       `json:"usage,omitzero"`
	FromHook         bool            `json:"fromHook"` // an extension wrote the summary
	// SystemMessage is the prompt and the tools in force. Append fills it in if it is nil.
	SystemMessage *ai.SystemMessage `json:"systemMessage,omitzero"`
}

// BranchSummary tells a new branch about the one that was left.
type BranchSummary struct {
	FromID   string          `json:"fromId"` // the leaf that was left
	Summary  string          `json:"summary"`
	Details  json.RawMessage `json:"details,omitzero"`
	Usage    *ai.Usage       `json:"usage,omitzero"`
	FromHook bool            `json:"fromHook"` // an extension wrote the summary
}

// ContextEdit changes what the model sees of an earlier user, assistant, tool
// result or custom message on the branch. The history keeps the original.
type ContextEdit struct {
	TargetID    string       `json:"targetId"`
	Replacement *Replacement `json:"replacement"` // nil leaves the message out
}

// Replacement is the new content of an edited message.
type Replacement struct {
	Content ai.Contents `json:"content"`
}

// Custom is an extension's state. Models do not see it.
type Custom struct {
	CustomType string          `json:"customType"`
	Data       json.RawMessage `json:"data,omitzero"`
}

// Label puts a bookmark on an entry, or with an empty Label takes it off.
type Label struct {
	TargetID string `json:"targetId"`
	Label    string `json:"label,omitempty"`
}

// Name names the session, or with an empty Name takes its name away.
type Name struct {
	Name string `json:"name"`
}

// Unknown is an entry of a type that this package does not know.
type Unknown struct {
	Type    Type                       `json:"-"`
	Members map[string]json.RawMessage `json:",embed"`
}

func (*ModelChange) entryType() Type         { return TypeModelChange }
func (*ThinkingLevelChange) entryType() Type { return TypeThinkingLevel }
func (*Usage) entryType() Type               { return TypeUsage }
func (*Compaction) entryType() Type          { return TypeCompaction }
func (*BranchSummary) entryType() Type       { return TypeBranchSummary }
func (*ContextEdit) entryType() Type         { return TypeContextEdit }
func (*Custom) entryType() Type              { return TypeCustom }
func (*Label) entryType() Type               { return TypeLabel }
func (*Name) entryType() Type                { return TypeName }
func (u *Unknown) entryType() Type           { return u.Type }

func (m *Message) entryType() Type {
	if _, ok := m.Message.(*ai.CustomMessage); ok {
		return TypeCustomMessage
	}
	return TypeMessage
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Message) UnmarshalJSON(data []byte) error {
	var wire struct {
		Message json.RawMessage `json:"message"`
	}
	err := jsonx.Unmarshal(data, &wire)
	if err == nil {
		m.Message, err = ai.DecodeMessage(wire.Message)
	}
	return err
}

// customMessage is the flat form that an [ai.CustomMessage] has as an entry.
type customMessage struct {
	CustomType string          `json:"customType"`
	Content    json.RawMessage `json:"content"`
	Display    bool            `json:"display"`
	Details    json.RawMessage `json:"details,omitzero"`
}

// encodeData returns the members of data as a JSON object.
func encodeData(data Data) ([]byte, error) {
	if m, ok := data.(*Message); ok {
		switch message := m.Message.(type) {
		case nil:
			return nil, errors.New("the entry has no message")
		case *ai.CustomMessage:
			var flat customMessage
			if err := convert(message, &flat); err != nil {
				return nil, err
			}
			return jsonx.Marshal(flat)
		}
	}
	return jsonx.Marshal(data)
}

func convert(from, to any) error {
	encoded, err := jsonx.Marshal(from)
	if err != nil {
		return err
	}
	return jsonx.Unmarshal(encoded, to)
}

func decodeData(e *Entry, line []byte) (Data, error) {
	if e.kind == TypeCustomMessage {
		return decodeCustomMessage(line, e.time)
	}
	if message, ok := trailingMessage(e, line); ok {
		return &Message{message}, nil
	}
	data := emptyData(e.kind)
	if err := jsonx.Unmarshal(line, data); err != nil {
		return nil, err
	}
	if unknown, ok := data.(*Unknown); ok {
		for _, name := range []string{"type", "id", "parentId", "timestamp"} {
			delete(unknown.Members, name)
		}
	}
	return data, nil
}

// trailingMessage decodes the message of a line in the usual layout, which
// saves two passes over it. Any other line fails here, and is read in full.
func trailingMessage(e *Entry, line []byte) (ai.Message, bool) {
	const member = `,"message":`
	if _, usual := leadingHead(line); !usual || e.kind != TypeMessage || line[len(line)-1] != '}' {
		return nil, false
	}
	message, err := ai.DecodeMessage(line[bytes.Index(line, []byte(member))+len(member) : len(line)-1])
	_, unchecked := message.(*ai.UnknownMessage)
	return message, err == nil && !unchecked
}

func decodeCustomMessage(line []byte, timestamp int64) (Data, error) {
	var flat customMessage
	if err := jsonx.Unmarshal(line, &flat); err != nil {
		return nil, err
	}
	message := &ai.CustomMessage{Timestamp: timestamp}
	if err := convert(flat, message); err != nil {
		return nil, err
	}
	return &Message{message}, nil
}

func emptyData(kind Type) Data {
	switch kind {
	case TypeMessage:
		return new(Message)
	case TypeModelChange:
		return new(ModelChange)
	case TypeThinkingLevel:
		return new(ThinkingLevelChange)
	case TypeUsage:
		return new(Usage)
	case TypeCompaction:
		return new(Compaction)
	case TypeBranchSummary:
		return new(BranchSummary)
	case TypeContextEdit:
		return new(ContextEdit)
	case TypeCustom:
		return new(Custom)
	case TypeLabel:
		return new(Label)
	case TypeName:
		return new(Name)
	}
	return &Unknown{Type: kind}
}
