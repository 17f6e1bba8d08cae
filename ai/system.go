package ai

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/base/jsonx"
)

// Tool declares a tool to a model.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"` // a JSON Schema
}

// ToolReference names a declared tool.
type ToolReference struct {
	Name string `json:"name"`
}

// SystemMessage declares the prompt and the tools. The first one in a
// conversation holds all of them and later ones hold changes; see [CurrentSystem].
type SystemMessage struct {
	Content      string          `json:"content"`
	Sections     Sections        `json:"sections,omitempty"`
	ToolsAdded   []Tool          `json:"toolsAdded,omitempty"`
	ToolsRemoved []ToolReference `json:"toolsRemoved,omitempty"`
	Timestamp    int64           `json:"timestamp"`
}

// Role returns "system".
func (*SystemMessage) Role() string { return "system" }

// Prompt returns the content and the sections as the text that a model reads.
func (m *SystemMessage) Prompt() string {
	parts := []string{m.Content}
	for _, section := range m.Sections {
		parts = append(parts, section.Text)
	}
	return joinParagraphs(parts...)
}

func joinParagraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n\n")
}

// CurrentSystem replays the system messages among messages into one that holds
// the whole prompt and every tool in force. It never returns nil.
func CurrentSystem(messages []Message) *SystemMessage {
	current := new(SystemMessage)
	for _, message := range messages {
		if change, ok := message.(*SystemMessage); ok {
			current.apply(change)
		}
	}
	return current
}

func (m *SystemMessage) apply(change *SystemMessage) {
	if m.Timestamp == 0 {
		m.Timestamp = change.Timestamp
	}
	m.Content = joinParagraphs(m.Content, change.Content)
	for _, section := range change.Sections {
		m.Sections = upsert(m.Sections, section, func(s Section) bool { return s.Name == section.Name })
	}
	m.Sections = slices.DeleteFunc(m.Sections, func(s Section) bool { return s.Removed })
	for _, removed := range change.ToolsRemoved {
		m.ToolsAdded = slices.DeleteFunc(m.ToolsAdded, func(t Tool) bool { return t.Name == removed.Name })
	}
	for _, tool := range change.ToolsAdded {
		m.ToolsAdded = upsert(m.ToolsAdded, tool, func(t Tool) bool { return t.Name == tool.Name })
	}
}

func upsert[S ~[]T, T any](list S, item T, same func(T) bool) S {
	if i := slices.IndexFunc(list, same); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}

// Section is a named part of the system prompt.
type Section struct {
	Name    string
	Text    string
	Removed bool // the message takes the section out of the prompt
}

// Sections encodes as a JSON object that keeps its order, with null for a removed section.
type Sections []Section

// MarshalJSON implements [json.Marshaler].
func (s Sections) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, section := range s {
		if i > 0 {
			out = append(out, ',')
		}
		text := &section.Text
		if section.Removed {
			text = nil
		}
		out = append(append(append(out, jsonx.Must(section.Name)...), ':'), jsonx.Must(text)...)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Sections) UnmarshalJSON(data []byte) error {
	*s = nil
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsonx.Options())
	if open, err := dec.ReadToken(); err != nil || open.Kind() == 'n' {
		return err
	} else if open.Kind() != '{' {
		return errors.New("sections must be an object")
	}
	for dec.PeekKind() == '"' {
		name, err := dec.ReadToken()
		if err != nil {
			return err
		}
		section := Section{Name: name.String()}
		value, err := dec.ReadValue()
		if err != nil {
			return err
		}
		section.Removed = value.Kind() == 'n'
		if err := jsonx.Unmarshal(value, &section.Text); err != nil {
			return err
		}
		*s = append(*s, section)
	}
	return nil
}
