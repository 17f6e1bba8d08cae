package completions

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
)

// calls sorts the pieces of tool calls into blocks. OpenAI numbers each call,
// but other servers leave the index out, give all calls the same index or the
// same id, send no id, or send a new one with each piece.
type calls []*openCall

type openCall struct {
	index *int
	id    string
	named bool
	block *reply.Block
}

func (cs *calls) add(b *reply.Builder, piece callDelta) {
	arguments, name := piece.arguments(), piece.Function.Name
	call := cs.find(piece)
	if call == nil && piece.ID == "" && name == "" && arguments == "" {
		return
	}
	if call == nil || name != "" && call.named && call.isFollowedBy(piece, arguments) {
		call = &openCall{index: piece.Index, id: piece.ID, block: b.Open(ai.ToolCall{ID: piece.ID, Name: name})}
		*cs = append(*cs, call)
	}
	if name != "" {
		call.named = true
		call.block.Name(name)
	}
	if signature := piece.Extra.Google.Signature; signature != "" {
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
	if sameID != nil {
		return sameID
	}
	return latest
}

// isFollowedBy reports whether a piece with a name starts another call, rather than repeating this one's name.
func (c *openCall) isFollowedBy(piece callDelta, arguments string) bool {
	if piece.ID != "" && c.id != "" && piece.ID != c.id {
		return true
	}
	if call, _ := c.block.Content().(ai.ToolCall); call.Name != piece.Function.Name {
		return true
	}
	sent := c.block.String()
	if piece.ID != "" && (arguments == "" || arguments == sent || sent == "{}") {
		return false // a closing piece that repeats the call
	}
	return strings.HasSuffix(sent, "}") && (arguments == "" || arguments[0] == '{') && json.Valid([]byte(sent))
}
