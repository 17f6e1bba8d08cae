package markup

import (
	"cmp"
	"fmt"
	"html/template"
	"iter"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace/resource"
	"github.com/tau/tau/session"
)

// Item is one step of a conversation, ready to be written.
type Item struct {
	Kind   string // "user", "assistant", "shell", "aside" for one that starts folded, or "event" for a line
	ID     string // of its entry, if it has one yet
	Title  string
	Label  string
	Time   time.Time
	Blocks []Block
	Error  string
	// Dropped says that the model no longer gets the message.
	Dropped bool
	// Footer is trusted HTML that a page adds, such as buttons.
	Footer template.HTML
}

// Block is one part of an [Item]. It is of one kind.
type Block struct {
	Plain    string
	Prose    template.HTML
	Thinking template.HTML
	Thought  string // goes with Thinking: its latest line, which shows while it is folded
	Image    template.URL
	Tool     *Tool
}

// Renderer turns entries and messages into items.
type Renderer struct {
	Highlighter *Highlighter
	// Running has the output so far of the calls that have started, by id.
	Running map[string]ai.Contents
	// Omitted has the entries that are left out of the context; see [session.Omitted].
	Omitted map[string]bool
}

// Items returns the items for consecutive entries of a branch. A tool's result
// becomes part of the item that called it. Only one item's entries are in
// memory at a time.
func (r Renderer) Items(s *session.Session, entries []*session.Entry) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		shown := map[*session.Entry]bool{}
		for i, e := range entries {
			if shown[e] {
				delete(shown, e)
				continue
			}
			item := r.entry(s, e, entries[i+1:], shown)
			item.ID, item.Time, item.Label = e.ID(), e.Time(), s.Label(e.ID())
			if item.Kind != "" && !yield(item) {
				return
			}
		}
	}
}

func (r Renderer) entry(s *session.Session, e *session.Entry, later []*session.Entry, shown map[*session.Entry]bool) (item Item) {
	switch message := e.Message().(type) {
	case nil:
		return event(s, e)
	case *ai.AssistantMessage:
		if r.Omitted[e.ID()] && message.StopReason == ai.StopError {
			return r.retried(message, later)
		}
		results, sources := resultsOf(message, later, shown)
		item = r.Reply(message, results)
		for _, block := range item.Blocks {
			if tool := block.Tool; tool != nil && r.Omitted[sources[tool.callID]] {
				tool.Note = "result dropped"
			}
		}
	default:
		item = r.Message(message)
	}
	item.Dropped = r.Omitted[e.ID()]
	return item
}

// retried shows a failure that was to be retried only while no further attempt has taken its place.
func (r Renderer) retried(failure *ai.AssistantMessage, later []*session.Entry) Item {
	i := slices.IndexFunc(later, func(e *session.Entry) bool { return e.Role() == "user" || e.Role() == "assistant" })
	if i >= 0 && later[i].Role() == "assistant" {
		return Item{}
	}
	return r.Reply(failure, nil)
}

// resultsOf returns the results of a reply's calls, and the ids of their entries, by the call's id. It marks those entries as shown.
func resultsOf(reply *ai.AssistantMessage, later []*session.Entry, shown map[*session.Entry]bool) (map[string]*ai.ToolResultMessage, map[string]string) {
	results, sources, calls := map[string]*ai.ToolResultMessage{}, map[string]string{}, reply.Content.ToolCalls()
	for _, e := range later {
		if len(results) == len(calls) || e.Role() == "user" || e.Role() == "assistant" {
			break
		}
		result, ok := e.Message().(*ai.ToolResultMessage)
		if ok && results[result.ToolCallID] == nil && slices.ContainsFunc(calls, func(c ai.ToolCall) bool { return c.ID == result.ToolCallID }) {
			results[result.ToolCallID], sources[result.ToolCallID], shown[e] = result, e.ID(), true
		}
	}
	return results, sources
}

func event(s *session.Session, e *session.Entry) Item {
	if e.Type() == session.TypeCustom {
		return Item{} // which can be large, so it is not decoded
	}
	data, err := e.Data()
	switch d := data.(type) {
	case *session.ModelChange:
		return Item{Kind: "event", Title: "Model: " + d.Provider + "/" + d.ModelID}
	case *session.ThinkingLevelChange:
		return Item{Kind: "event", Title: "Thinking: " + string(d.ThinkingLevel)}
	case *session.ContextEdit:
		if d.Replacement != nil && !restores(d, s.Entry(d.TargetID)) { // A dropped message has a mark of its own.
			return Item{Kind: "event", Title: "An earlier message was changed for the model"}
		}
	}
	if err != nil {
		return Item{Kind: "event", Title: "An entry that cannot be read"}
	}
	return Item{}
}

// restores reports whether an edit gives a message the content that it is stored with.
func restores(edit *session.ContextEdit, target *session.Entry) bool {
	var stored session.Replacement
	return target != nil && jsonx.Unmarshal(jsonx.Must(target.Message()), &stored) == nil && reflect.DeepEqual(stored.Content, edit.Replacement.Content)
}

// Message returns the item for a message. It has no Kind if the message is not for display.
func (r Renderer) Message(message ai.Message) Item {
	switch m := message.(type) {
	case *ai.UserMessage:
		return Item{Kind: "user", Title: "You", Blocks: append(prompt(m.Content.Text()), images(m.Content)...)}
	case *ai.AssistantMessage:
		return r.Reply(m, nil)
	case *ai.ToolResultMessage:
		return Item{Kind: "assistant", Blocks: []Block{{Tool: r.tool(ai.ToolCall{Name: m.ToolName}, m)}}}
	case *ai.BashMessage:
		return Item{Kind: "shell", Blocks: []Block{{Tool: shell(m)}}}
	case *ai.CustomMessage:
		if m.Display {
			return Item{Kind: "assistant", Title: m.CustomType, Blocks: r.blocks(m.Content, nil)}
		}
	case *ai.CompactionSummaryMessage:
		return r.aside("Compacted from "+Count(m.TokensBefore)+" tokens", m.Summary)
	case *ai.BranchSummaryMessage:
		return r.aside("Summary of another branch", m.Summary)
	case *ai.SystemMessage:
		return system(m)
	}
	return Item{}
}

// prompt returns the blocks for what the user sent, with a skill's text folded away.
func prompt(text string) []Block {
	skill, ok := resource.ParseSkillBlock(text)
	if !ok {
		return []Block{{Plain: text}}
	}
	return []Block{{Tool: &Tool{Name: "skill", Subject: skill.Name, State: "done", Output: skill.Content}}, {Plain: skill.Request}}
}

// Reply returns the item for a model's reply and the results that its calls have so far, by id.
func (r Renderer) Reply(m *ai.AssistantMessage, results map[string]*ai.ToolResultMessage) Item {
	item := Item{Kind: "assistant", Blocks: r.blocks(m.Content, results)}
	switch m.StopReason {
	case ai.StopError:
		item.Error = cmp.Or(m.ErrorMessage, "The request failed.")
		if ai.Classify(m, nil).Kind == ai.FailureAuth && !strings.Contains(item.Error, "/login") {
			item.Error += "\nThe provider " + m.Provider + " refused the request. To give it a key that works, use /login " + m.Provider + "."
		}
	case ai.StopAborted:
		item.Error = "Stopped."
	case ai.StopLength:
		item.Error = "The reply reached the output limit."
	}
	return item
}

func (r Renderer) blocks(content ai.Contents, results map[string]*ai.ToolResultMessage) []Block {
	var blocks []Block
	for _, block := range content {
		switch b := block.(type) {
		case ai.Text:
			blocks = append(blocks, Block{Prose: Markdown(b.Text, r.Highlighter)})
		case ai.Thinking:
			blocks = append(blocks, Block{Thinking: Markdown(b.Thinking, nil), Thought: lastLine(b.Thinking)})
		case ai.Image:
			blocks = append(blocks, image(b))
		case ai.ToolCall:
			blocks = append(blocks, Block{Tool: r.tool(b, results[b.ID])})
		}
	}
	return blocks
}

// lastLine returns the start of a document's last line, without the marks of a heading.
func lastLine(document string) string {
	document = strings.TrimSpace(document)
	return fmt.Sprintf("%.200s", strings.Trim(document[strings.LastIndexByte(document, '\n')+1:], "*# "))
}

func (r Renderer) aside(title, document string) Item {
	return Item{Kind: "aside", Title: title, Blocks: []Block{{Prose: Markdown(document, r.Highlighter)}}}
}

func system(m *ai.SystemMessage) Item {
	parts := []string{m.Prompt()}
	for _, tool := range m.ToolsAdded {
		parts = append(parts, "Tool "+tool.Name+": "+tool.Description)
	}
	for _, tool := range m.ToolsRemoved {
		parts = append(parts, "Tool "+tool.Name+" was removed.")
	}
	return Item{Kind: "aside", Title: "System prompt", Blocks: []Block{{Plain: strings.TrimSpace(strings.Join(parts, "\n\n"))}}}
}

func images(content ai.Contents) []Block {
	var blocks []Block
	for _, picture := range content.Images() {
		blocks = append(blocks, image(picture))
	}
	return blocks
}

// image shows only formats that can hold no script.
func image(picture ai.Image) Block {
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, picture.MimeType) {
		return Block{Plain: "(an image of type " + picture.MimeType + ")"}
	}
	return Block{Image: template.URL("data:" + picture.MimeType + ";base64," + picture.Data)}
}
