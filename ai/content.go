package ai

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
)

// Content is one block of a message: a [Text], [Thinking], [Image], [ToolCall]
// or [UnknownContent] value.
type Content interface{ isContent() }

// Text is prose.
type Text struct {
	Text string `json:"text"`
	// Signature is the provider's opaque data for replaying the block.
	Signature string `json:"textSignature,omitempty"`
}

// Thinking is a model's reasoning.
type Thinking struct {
	Thinking string `json:"thinking"`
	// Signature is the provider's opaque data for replaying the block.
	Signature string `json:"thinkingSignature,omitempty"`
	// Redacted marks reasoning that exists only encrypted, in Signature.
	Redacted bool `json:"redacted,omitzero"`
}

// Image is a picture.
type Image struct {
	Data     string `json:"data"` // base64
	MimeType string `json:"mimeType"`
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is a JSON object. Empty stands for {}.
	Arguments json.RawMessage `json:"arguments"`
	// ArgumentsError says why the model's arguments were not valid JSON. Such a call never runs.
	ArgumentsError   string `json:"argumentsError,omitempty"`
	ThoughtSignature string `json:"thoughtSignature,omitempty"`
	Namespace        string `json:"namespace,omitempty"`
}

// UnknownContent is the JSON of a block whose type Tau does not know. It is
// stored unchanged and never sent to a model.
type UnknownContent []byte

func (Text) isContent()           {}
func (Thinking) isContent()       {}
func (Image) isContent()          {}
func (ToolCall) isContent()       {}
func (UnknownContent) isContent() {}

// MarshalJSON implements [json.Marshaler].
func (c Text) MarshalJSON() ([]byte, error) { return jsonx.Marshal(c) }

// MarshalJSON implements [json.Marshaler].
func (c Thinking) MarshalJSON() ([]byte, error) {
	type fields Thinking
	return jsonx.Tagged("type", "thinking", fields(c))
}

// MarshalJSON implements [json.Marshaler].
func (c Image) MarshalJSON() ([]byte, error) { return jsonx.Marshal(c) }

// MarshalJSON implements [json.Marshaler].
func (c ToolCall) MarshalJSON() ([]byte, error) {
	type fields ToolCall
	if len(c.Arguments) == 0 {
		c.Arguments = json.RawMessage("{}")
	}
	return jsonx.Tagged("type", "toolCall", fields(c))
}

// MarshalJSON implements [json.Marshaler].
func (c UnknownContent) MarshalJSON() ([]byte, error) { return c, nil }

// Contents is the body of a message. It decodes from a list of blocks or from a string.
type Contents []Content

// TextContents returns a body of one text block.
func TextContents(text string) Contents { return Contents{Text{Text: text}} }

// Text joins the text blocks with line breaks.
func (c Contents) Text() string {
	var texts []string
	for _, block := range c {
		if text, ok := block.(Text); ok {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Images returns the image blocks.
func (c Contents) Images() []Image { return blocksOf[Image](c) }

// ToolCalls returns the tool call blocks.
func (c Contents) ToolCalls() []ToolCall { return blocksOf[ToolCall](c) }

func blocksOf[T Content](c Contents) []T {
	var found []T
	for _, block := range c {
		if typed, ok := block.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Contents) UnmarshalJSON(data []byte) error { return jsonx.Unmarshal(data, c) }

func isJSONString(data []byte) bool { return len(data) > 0 && data[0] == '"' }

func decodeContent(data []byte) (Content, error) {
	kind, err := jsonx.Tag(data, "type")
	if err != nil {
		return nil, err
	}
	switch kind {
	case "text":
		return decodeBlock[Text](data)
	case "thinking":
		return decodeBlock[Thinking](data)
	case "image":
		return decodeBlock[Image](data)
	case "toolCall":
		return decodeBlock[ToolCall](data)
	}
	return UnknownContent(bytes.Clone(data)), nil
}

func decodeBlock[T Content](data []byte) (Content, error) {
	var block T
	err := jsonx.Unmarshal(data, &block)
	return block, err
}
