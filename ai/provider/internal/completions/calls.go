package completions

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
)

// calls sorts the pieces of tool calls into blocks. OpenAI numbers each call,
// but other servers leave the index out, give all calls the same index or the
// same id, send no id, or send a new one with each piece.
type calls []*openCall

type openCall struct {
	index    *int
	id, name string
	block    *reply.Block
}

func (cs *calls) add(b *reply.Builder, piece callDelta) {
	arguments, name := piece.arguments(), piece.Function.Name
	call := cs.find(piece)
	switch {
	case call == nil && piece.ID == "" && name == "" && arguments == "":
		return
	case call != nil && call.nameGoesOnIn(piece):
		name = call.name + name
	case call != nil && call.isRepeatedBy(piece, arguments):
		arguments = ""
	case call == nil || name != "" && call.name != "" && call.isFollowedBy(piece, arguments):
		call = &openCall{index: piece.Index, id: piece.ID, block: b.Open(ai.ToolCall{ID: piece.ID, Name: name})}
		*cs = append(*cs, call)
	}
	call.name = cmp.Or(name, call.name)
	call.block.Name(call.name)
	if signature := signatureOf(piece.Extra); signature != "" {
		call.block.Sign(signature)
	}
	call.block.Append(arguments)
}

// find returns the call that the piece may belong to: the latest with its index and id, or else with its index.
func (cs calls) find(piece callDelta) *openCall {
	var latest, sameID *openCall
	for _, call := range slices.Backward(cs) {
		sameIndex := piece.Index == nil || call.index == nil || *piece.Index == *call.index
		switch hasID := piece.ID != "" && piece.ID == call.id; {
		case sameIndex && hasID:
			return call
		case sameIndex && latest == nil:
			latest = call
		case hasID && sameID == nil && piece.Function.Name == "":
			sameID = call // the server counts pieces, not calls
		}
	}
	if n := len(cs); latest == nil && n > 0 && piece.ID == "" && piece.Function.Name == "" && !cs[n-1].complete() {
		return cs[n-1] // with neither, the piece could not be a call of its own
	}
	return cmp.Or(sameID, latest)
}

// complete reports whether the call has all of its arguments.
func (c *openCall) complete() bool {
	sent := strings.TrimSpace(c.block.String())
	return strings.HasSuffix(sent, "}") && json.Valid([]byte(sent))
}

// nameGoesOnIn reports whether a piece has more of the call's name, which streams like its arguments.
func (c *openCall) nameGoesOnIn(piece callDelta) bool {
	return c.id != "" && piece.ID == "" && piece.Index != nil && piece.Function.Name != c.name && c.block.String() == ""
}

// isRepeatedBy reports whether a piece closes the call by giving it again, perhaps laid out otherwise.
func (c *openCall) isRepeatedBy(piece callDelta, arguments string) bool {
	if piece.ID == "" || piece.ID != c.id || piece.Function.Name != c.name {
		return false
	}
	again := jsontext.Value(arguments)
	if again.Kind() != '{' || !c.complete() {
		return false
	}
	sent := jsontext.Value(c.block.String())
	return again.Canonicalize() == nil && sent.Canonicalize() == nil && bytes.Equal(again, sent)
}

// isFollowedBy reports whether a piece with a name starts another call, rather than repeating this one's name.
func (c *openCall) isFollowedBy(piece callDelta, arguments string) bool {
	sent, start := c.block.String(), strings.TrimSpace(arguments)
	switch {
	case c.name != piece.Function.Name:
		return true
	case sent != "" && start != "" && start[0] != '{':
		return false
	case piece.ID != "" && c.id != "" && piece.ID != c.id:
		return true
	case piece.ID != "" && (arguments == "" || sent == "{}"):
		return false
	}
	return c.complete()
}
