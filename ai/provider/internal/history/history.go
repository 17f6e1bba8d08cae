// Package history turns a stored conversation into one that a provider accepts.
//
// A session may hold failed replies, replies of other models, calls that were
// never answered and results in any order. A provider that refuses one of these
// refuses every later request too, so they are mended here, for all protocols.
//
// A conversation grows at its end, so what was encoded for one request is kept for the next.
package history

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/schema"
	"github.com/tau/tau/internal/base/jsonx"
)

// Rules describe what a protocol accepts.
type Rules struct {
	// ValidID reports whether a call may keep its id. With own, the id is from the model that is being asked.
	ValidID func(id string, own bool) bool
	// SystemInPlace leaves changes to the system prompt where they happened, which keeps the provider's cache.
	SystemInPlace bool
	// MaxImages limits the images in a request, and MaxImageBytes the base64 of each. Zero is no limit.
	MaxImages, MaxImageBytes int
	// Schemas has the protocol's own rules for the parameters of tools.
	Schemas schema.Dialect
	// Encode returns the protocol's messages for an exchange. Unless the
	// exchange is the last, they may depend only on it and on the model.
	Encode func(Exchange) []any
}

// Encoded is a conversation that is ready to send.
type Encoded struct {
	Prompt string
	Tools  []ai.Tool
	// Items are the encoded messages, each with a comma in front.
	Items [][]byte
	// Tokens is a rough count of all of the above.
	Tokens int
	// HasCalls reports whether the model has called a tool.
	HasCalls bool
}

// Cache keeps the encodings of the few most recent conversations. The zero
// value is ready, and it is safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	recent  []*transcript // the newest last
	schemas schema.Cache
}

const maxTranscripts = 4

// Encode mends and encodes the request's messages.
func (c *Cache) Encode(req *ai.Request, rules Rules) (Encoded, error) {
	m := newMender(req, rules)
	t := c.take(m.key())
	encoded, err := t.update(m, req.Messages)
	if err != nil {
		return Encoded{}, fmt.Errorf("cannot encode the conversation: %w", err)
	}
	c.put(t)
	encoded.addSystem(req.Messages, rules, &c.schemas)
	return encoded, nil
}

func (c *Cache) take(k key) *transcript {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, t := range slices.Backward(c.recent) {
		if t.key == k {
			c.recent = slices.Delete(c.recent, i, i+1)
			return t
		}
	}
	return &transcript{key: k, ids: map[string]bool{}}
}

func (c *Cache) put(t *transcript) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = append(c.recent, t)
	c.recent = slices.Delete(c.recent, 0, max(0, len(c.recent)-maxTranscripts))
}

// key is everything but the messages that an encoding depends on.
type key struct {
	session, provider, model, api, baseURL, compat string
	reasoning                                      bool
	limits
}

// transcript is the encoding of one conversation.
type transcript struct {
	key      key
	messages []ai.Message
	parts    []part
	ids      map[string]bool // the call ids in parts
}

// part is an encoded exchange.
type part struct {
	end    int // the index of the message after it
	data   []byte
	ids    []string
	tokens int
}

func (t *transcript) update(m *mender, messages []ai.Message) (Encoded, error) {
	t.rewind(messages)
	m.ids = t.ids
	for start := t.end(); start < len(messages) || len(t.parts) == 0; start = t.end() {
		exchange, end := m.exchange(messages, start, len(t.parts) == 0)
		p := part{end: end, tokens: exchange.tokens()}
		for _, result := range exchange.Results {
			p.ids = append(p.ids, result.CallID)
		}
		var err error
		if p.data, err = Items(m.rules.Encode(exchange)...); err != nil {
			return Encoded{}, err
		}
		t.parts = append(t.parts, p)
	}
	encoded := Encoded{Items: make([][]byte, len(t.parts), len(t.parts)+1), HasCalls: len(t.ids) > 0}
	for i, p := range t.parts {
		encoded.Items[i] = p.data
		encoded.Tokens += p.tokens
	}
	return encoded, nil
}

// rewind forgets the parts that do not hold for messages. A part holds if the
// reply after it is unchanged too; the last never does, as it may have grown.
func (t *transcript) rewind(messages []ai.Message) {
	same := 0
	for same < min(len(messages), len(t.messages)) && sameMessage(messages[same], t.messages[same]) {
		same++
	}
	for n := len(t.parts); n > 0 && t.parts[n-1].end >= same; n-- {
		for _, id := range t.parts[n-1].ids {
			delete(t.ids, id)
		}
		t.parts = slices.Delete(t.parts, n-1, n)
	}
	t.messages = append(slices.Delete(t.messages, same, len(t.messages)), messages[same:]...)
}

func (t *transcript) end() int {
	if len(t.parts) == 0 {
		return 0
	}
	return t.parts[len(t.parts)-1].end
}

// sameMessage relies on messages being immutable. User messages are compared
// by content too, because [ai.ForModel] makes summaries anew for each request.
func sameMessage(a, b ai.Message) bool {
	if a == b {
		return true
	}
	x, _ := a.(*ai.UserMessage)
	y, _ := b.(*ai.UserMessage)
	return x != nil && y != nil && slices.EqualFunc(x.Content, y.Content, func(c, d ai.Content) bool {
		switch c.(type) {
		case ai.Text, ai.Image:
			return c == d
		}
		return false
	})
}

// Items encodes messages as an element of [Encoded.Items].
func Items(messages ...any) ([]byte, error) {
	data, err := jsonx.Marshal(messages)
	if err != nil {
		return nil, err
	}
	data[0] = ',' // in place of the opening bracket
	return data[:len(data)-len("]")], nil
}

// Prepend puts a message before the conversation.
func (e *Encoded) Prepend(message any) error {
	item, err := Items(message)
	e.Items = slices.Insert(e.Items, 0, item)
	return err
}
