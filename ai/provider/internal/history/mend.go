package history

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// What a model reads in place of something that is missing.
const (
	noResult  = "This call has no result. It was interrupted, and may or may not have run."
	noOutput  = "(no output)"
	onlyImage = "(see the image)"
	noMessage = "Continue."
)

// mender makes exchanges for one request.
type mender struct {
	req   *ai.Request
	rules Rules
	limits
	ids map[string]bool // the call ids in use
}

func newMender(req *ai.Request, rules Rules) *mender {
	return &mender{req: req, rules: rules, limits: findLimits(req, rules)}
}

func (m *mender) key() key {
	model := m.req.Model
	return key{
		session: m.req.SessionID, provider: model.Provider, model: model.ID, api: model.API, baseURL: model.BaseURL,
		compat: string(model.Compat), reasoning: model.Reasoning, limits: m.limits,
	}
}

// exchange reads the exchange at start, and returns the index after it.
func (m *mender) exchange(messages []ai.Message, start int, first bool) (ex Exchange, end int) {
	if end = start; first {
		end = leadLength(messages)
	} else if reply, ok := messages[start].(*ai.AssistantMessage); ok {
		m.addReply(&ex, reply, start)
		end++
	}
	for ; end < len(messages) && !startsExchange(messages[end]); end++ {
		m.add(&ex, messages[end], end)
	}
	for i := range ex.Results {
		if result := &ex.Results[i]; result.Text == "" {
			result.Text, result.IsError = noResult, true
		}
	}
	if len(ex.Results) == 0 && len(ex.User) == 0 { // many APIs insist that the roles alternate
		ex.User = []ai.Contents{ai.TextContents(noMessage)}
	}
	ex.Index, ex.Alternate, ex.Last = start, m.alternate, end == len(messages)
	return ex, end
}

// startsExchange reports whether message is a reply that is worth sending: a whole one that says or does something.
func startsExchange(message ai.Message) bool {
	reply, ok := message.(*ai.AssistantMessage)
	return ok && !reply.Failed() && slices.ContainsFunc(reply.Content, func(content ai.Content) bool {
		text, isText := content.(ai.Text)
		_, isCall := content.(ai.ToolCall)
		return isCall || isText && !Blank(text.Text)
	})
}

// Blank reports whether text is only white space, which several APIs refuse as a block.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

func (m *mender) add(ex *Exchange, message ai.Message, index int) {
	switch message := message.(type) {
	case *ai.UserMessage:
		if content := m.visible(message.Content, index); len(content) > 0 {
			ex.User = append(ex.User, content)
		}
	case *ai.ToolResultMessage:
		i := slices.IndexFunc(ex.Results, func(r Result) bool { return r.StoredID == message.ToolCallID && r.Text == "" })
		if i >= 0 {
			ex.Results[i].fill(m.visible(message.Content, index), message.IsError)
		}
	case *ai.SystemMessage:
		if m.rules.SystemInPlace {
			ex.System = strings.TrimSpace(ex.System + "\n\n" + describeChange(message))
		}
	}
}

func (r *Result) fill(content ai.Contents, isError bool) {
	r.Text, r.Images, r.IsError = content.Text(), content.Images(), isError
	if r.Text == "" {
		if r.Text = noOutput; len(r.Images) > 0 {
			r.Text = onlyImage
		}
	}
}

// visible returns the text and images that the model can take.
func (m *mender) visible(content ai.Contents, index int) ai.Contents {
	out := make(ai.Contents, 0, len(content))
	for _, block := range content {
		switch block := block.(type) {
		case ai.Text:
			if !Blank(block.Text) {
				out = append(out, ai.Text{Text: block.Text})
			}
		case ai.Image:
			out = append(out, m.image(block, index))
		}
	}
	return out
}

func (m *mender) addReply(ex *Exchange, reply *ai.AssistantMessage, index int) {
	own := isOwn(reply, m.req.Model)
	signed := own && index >= m.signaturesFrom
	for _, block := range reply.Content {
		if !signed {
			block = unsigned(block)
		}
		switch block := block.(type) {
		case ai.Text:
			if !Blank(block.Text) || block.Signature != "" {
				ex.Reply = append(ex.Reply, block)
			}
		case ai.Thinking:
			if !Blank(block.Thinking) || block.Signature != "" {
				ex.Reply = append(ex.Reply, block)
			}
		case ai.ToolCall:
			stored := block.ID
			block.ID, block.Name, block.Arguments = m.callID(stored, own), toolName(block.Name), object(block.Arguments)
			ex.Reply = append(ex.Reply, block)
			ex.Results = append(ex.Results, Result{CallID: block.ID, StoredID: stored, Name: block.Name})
		}
	}
}

func isOwn(reply *ai.AssistantMessage, model *ai.Model) bool {
	return reply.Model == model.ID && reply.Provider == model.Provider && reply.API == model.API
}

// unsigned strips what only the block's author can read. Reasoning goes too:
// sent as text, it would teach the model to think aloud in its answers.
func unsigned(block ai.Content) ai.Content {
	switch block := block.(type) {
	case ai.Text:
		return ai.Text{Text: block.Text}
	case ai.ToolCall:
		return ai.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Arguments}
	}
	return nil
}

// callID returns an id that is valid and unused. It depends only on the calls
// before, so that it is the same in every request.
func (m *mender) callID(stored string, own bool) string {
	id, _, _ := strings.Cut(stored, "|") // the Responses protocol stores "call id|item id"
	if id == "" || !m.rules.ValidID(id, own) || m.shortIDs && !ShortID(id) {
		id = shortHash(stored)
	}
	for m.ids[id] {
		id = shortHash(id + m.salt())
	}
	m.ids[id] = true
	return id
}

// salt differs for each call, so that a server that gives all calls one id causes no long chain of collisions.
func (m *mender) salt() string { return strconv.Itoa(len(m.ids)) }

// shortHash returns nine letters and digits, the one form of id that every API accepts.
func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base32.StdEncoding.EncodeToString(sum[:])[:shortLength]
}

const shortLength = 9

// ShortID reports whether id is nine letters and digits, as Mistral's models need.
func ShortID(id string) bool {
	return len(id) == shortLength && PlainID(id, shortLength) && !strings.ContainsAny(id, "_-")
}

// PlainID reports whether id is at most limit letters, digits, hyphens and underscores.
func PlainID(id string, limit int) bool {
	return len(id) <= limit && !strings.ContainsFunc(id, func(r rune) bool { return !isPlain(r) })
}

func isPlain(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}

// toolName mends a name that a model made up, as APIs check the names in history too.
func toolName(name string) string {
	const maxName, maxEverywhere = 128, 64
	if name != "" && PlainID(name, maxName) {
		return name
	}
	name = strings.Map(func(r rune) rune {
		if isPlain(r) {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(name[:min(len(name), maxEverywhere)], "unnamed")
}

func object(arguments json.RawMessage) json.RawMessage {
	value := jsontext.Value(slices.Clone(arguments))
	// Formatting also replaces lone surrogates, and gives the bytes that a reopened session would.
	if value.Kind() != '{' || value.Format(jsonx.Options()) != nil {
		return json.RawMessage("{}")
	}
	return json.RawMessage(value)
}
