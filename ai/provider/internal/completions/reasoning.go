package completions

import (
	"cmp"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/internal/base/jsonx"
)

// reasoning gathers a reply's reasoning, and what is needed to send it back.
type reasoning struct {
	block   *reply.Block // the first thinking block
	state   opaqueState
	details []*detail
}

// opaqueState is GitHub Copilot's encrypted reasoning, with the member that held its text.
type opaqueState struct {
	Field  string `json:"field,omitempty"`
	Opaque string `json:"reasoning_opaque"`
}

// detail is an entry of OpenRouter's reasoning_details.
type detail struct {
	members map[string]any
	text    strings.Builder
}

func (r *reasoning) add(b *reply.Builder, d *delta) {
	// Some servers fill several of these with the same text.
	switch {
	case d.ReasoningContent != "":
		r.addText(b, "reasoning_content", d.ReasoningContent)
	case d.Reasoning != "":
		r.addText(b, "reasoning", d.Reasoning)
	case d.ReasoningText != "":
		r.addText(b, "reasoning_text", d.ReasoningText)
	}
	r.state.Opaque = cmp.Or(d.ReasoningOpaque, r.state.Opaque)
	for _, members := range d.ReasoningDetails {
		r.addDetail(members)
	}
}

func (r *reasoning) addText(b *reply.Builder, field, text string) {
	block := b.Thinking(text)
	block.Sign(field)
	if r.block == nil {
		r.block, r.state.Field = block, field
	}
}

// addDetail joins the pieces of an entry, as it must go back whole.
func (r *reasoning) addDetail(members map[string]any) {
	name := textMember(members)
	if n := len(r.details); n == 0 || name == "" || !r.details[n-1].continuedBy(members) {
		r.details = append(r.details, &detail{members: members})
	}
	last := r.details[len(r.details)-1]
	text, _ := members[name].(string)
	last.text.WriteString(text)
	for key, value := range members {
		if known := last.members[key]; known == nil || known == "" {
			last.members[key] = value
		}
	}
	if name != "" {
		last.members[name] = last.text.String()
	}
}

func (d *detail) continuedBy(members map[string]any) bool {
	index, _ := d.members["index"].(float64)
	next, _ := members["index"].(float64)
	return textMember(d.members) == textMember(members) && index == next
}

// textMember names the member of an entry that is streamed in pieces, if there is one.
func textMember(members map[string]any) string {
	switch members["type"] {
	case "reasoning.text":
		return "text"
	case "reasoning.summary":
		return "summary"
	}
	return ""
}

// signature returns the stored form of the details, as an array, or of the
// opaque state, as an object. With neither, a block's signature is the name of its member.
func (r *reasoning) signature() string {
	if len(r.details) > 0 {
		list := make([]map[string]any, len(r.details))
		for i, d := range r.details {
			list[i] = d.members
		}
		return string(jsonx.Must(list))
	}
	if r.state.Opaque != "" {
		return string(jsonx.Must(r.state))
	}
	return ""
}

func (r *reasoning) sign(b *reply.Builder) {
	if signature := r.signature(); signature != "" {
		if r.block == nil {
			r.block = b.Open(ai.Thinking{})
		}
		r.block.Sign(signature)
	}
}
