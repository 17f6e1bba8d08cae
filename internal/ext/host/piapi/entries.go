package piapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/conversation/compact"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/session"
)

func entriesObject() protocol.Object {
	return protocol.Object{ // protocol: entries
		"forModel":  protocol.Pure(func(messages ai.Messages) []ai.Message { return ai.ForModel(messages) }),
		"estimate":  protocol.Pure(func(messages ai.Messages) int { return compact.Tokens(messages...) }),
		"serialize": protocol.Pure(func(messages ai.Messages) string { return compact.Serialize(messages) }),
		"project":   protocol.Func(projectEntries),
		"migrate":   protocol.Func(readEntries),
	}
}

// DecodeData returns what the JSON of an entry without an id, a parent or a time records.
func DecodeData(draft json.RawMessage) (session.Data, error) {
	kind, err := jsonx.Tag(draft, "type")
	if err != nil {
		return nil, err
	}
	if session.Type(kind) == session.TypeCustomMessage {
		message := &ai.CustomMessage{Timestamp: ai.Now()}
		return &session.Message{Message: message}, protocol.Decode(draft, message)
	}
	data, known := map[session.Type]session.Data{
		session.TypeMessage: new(session.Message), session.TypeCustom: new(session.Custom),
		session.TypeModelChange: new(session.ModelChange), session.TypeThinkingLevel: new(session.ThinkingLevelChange),
		session.TypeUsage: new(session.Usage), session.TypeLabel: new(session.Label), session.TypeName: new(session.Name),
		session.TypeCompaction: new(session.Compaction), session.TypeBranchSummary: new(session.BranchSummary),
		session.TypeContextEdit: new(session.ContextEdit),
	}[session.Type(kind)]
	if !known {
		return nil, fmt.Errorf("there are no entries of type %q", kind)
	}
	return data, protocol.Decode(draft, data)
}

// Projection is Pi's SessionProjection or, without entries, its SessionContext.
type Projection struct {
	Entries       []ProjectedEntry     `json:"entries,omitzero"`
	Messages      []ai.Message         `json:"messages"`
	ThinkingLevel ai.ThinkingLevel     `json:"thinkingLevel"`
	Model         *session.ModelChange `json:"model"`
}

// ProjectedEntry is an entry with the messages that it adds to the context.
type ProjectedEntry struct {
	Source   *session.Entry `json:"sourceEntry"`
	Messages []ai.Message   `json:"messages"`
}

func summarize(c session.Context) Projection {
	p := Projection{Messages: c.Messages, ThinkingLevel: cmp.Or(c.ThinkingLevel, ai.ThinkingOff)}
	if c.Model.ModelID != "" {
		p.Model = &c.Model
	}
	return p
}

// Project returns a context with the entries that its messages came from.
func Project(c session.Context) Projection {
	from := map[*session.Entry][]ai.Message{}
	for i, source := range c.Sources {
		from[source] = append(from[source], c.Messages[i])
	}
	p := summarize(c)
	p.Entries = make([]ProjectedEntry, len(c.Entries))
	for i, entry := range c.Entries {
		p.Entries[i] = ProjectedEntry{entry, from[entry]}
	}
	return p
}

type looseEntries struct {
	Entries []json.RawMessage `json:"entries"`
	LeafID  *string           `json:"leafId"`
}

func projectEntries(_ context.Context, p looseEntries) (Projection, error) {
	store, err := inMemory(p.Entries, session.Options{})
	if err != nil {
		return Projection{}, err
	}
	if p.LeafID != nil {
		_ = store.SetLeaf(*p.LeafID) // an unknown leaf means the last entry
	}
	return Project(store.Context()), nil
}

// readEntries returns entries in the current format, without their header.
func readEntries(_ context.Context, entries []json.RawMessage) ([]*session.Entry, error) {
	store, err := inMemory(entries, session.Options{})
	if err != nil {
		return nil, err
	}
	return store.Entries(), nil
}

// inMemory returns a session of the given entries. They pass through a file, so that one reader mends and migrates all sessions.
func inMemory(entries []json.RawMessage, options session.Options) (_ *session.Session, err error) {
	if len(entries) == 0 {
		return session.New(options)
	}
	file, err := scratch.Create("tau-entries-*.jsonl")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	if kind, _ := jsonx.Tag(entries[0], "type"); kind != "session" {
		entries = append([]json.RawMessage{jsonx.Must(session.Header{Version: session.Version, ID: "memory"})}, entries...)
	}
	var lines []byte
	for _, entry := range entries {
		lines = append(append(lines, entry...), '\n')
	}
	_, err = file.Write(lines)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	view, err := session.View(file.Name())
	if err != nil {
		return nil, err
	}
	defer view.Close()
	return view.Copy(options)
}
