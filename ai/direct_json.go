package ai

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The types that hold most of a conversation work straight on the encoder and the
// decoder. Their MarshalJSON and UnmarshalJSON are only for encoding/json: with
// those alone, each level of a value would copy and check all the text below it again.

type withType[T any] struct {
	Type   string `json:"type"`
	Fields *T     `json:",embed"`
}

type withRole[T any] struct {
	Role   string `json:"role"`
	Fields *T     `json:",embed"`
}

// MarshalJSONTo implements [json.MarshalerTo].
func (c Text) MarshalJSONTo(enc *jsontext.Encoder) error {
	type fields Text
	return json.MarshalEncode(enc, &withType[fields]{"text", (*fields)(&c)})
}

// MarshalJSONTo implements [json.MarshalerTo].
func (c Image) MarshalJSONTo(enc *jsontext.Encoder) error {
	type fields Image
	return json.MarshalEncode(enc, &withType[fields]{"image", (*fields)(&c)})
}

// MarshalJSONTo implements [json.MarshalerTo].
func (m *UserMessage) MarshalJSONTo(enc *jsontext.Encoder) error {
	type fields UserMessage
	return json.MarshalEncode(enc, &withRole[fields]{m.Role(), (*fields)(m)})
}

// MarshalJSONTo implements [json.MarshalerTo].
func (m *AssistantMessage) MarshalJSONTo(enc *jsontext.Encoder) error {
	type fields AssistantMessage
	return json.MarshalEncode(enc, &withRole[fields]{m.Role(), (*fields)(m)})
}

// MarshalJSONTo implements [json.MarshalerTo].
func (m *ToolResultMessage) MarshalJSONTo(enc *jsontext.Encoder) error {
	type fields ToolResultMessage
	return json.MarshalEncode(enc, &withRole[fields]{m.Role(), (*fields)(m)})
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (c *Contents) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return decodeList((*[]Content)(c), dec, decodeContent)
	}
	var text string
	err := json.UnmarshalDecode(dec, &text)
	*c = TextContents(text)
	return err
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (m *Messages) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return decodeList((*[]Message)(m), dec, DecodeMessage)
}

// decodeList decodes an array or null. decode must not keep the bytes that it is given.
func decodeList[T any](list *[]T, dec *jsontext.Decoder, decode func([]byte) (T, error)) error {
	if *list = nil; dec.PeekKind() != '[' {
		return json.UnmarshalDecode(dec, new([]jsontext.Value)) // which takes null, and words the error for the rest
	}
	*list = []T{}
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != ']' {
		var data jsontext.Value
		if data, err = dec.ReadValue(); err == nil {
			var item T
			item, err = decode(data)
			*list = append(*list, item)
		}
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}
