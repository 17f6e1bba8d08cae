package session

import (
	"fmt"
	"slices"

	"github.com/tau/tau/ai"
)

// Context is what the branch up to the leaf amounts to. Later changes to the
// session leave it as it is. The caller must not change its slices' elements.
type Context struct {
	// Messages is the conversation after compaction and edits. A message is the
	// same pointer from call to call, so what is derived from it can be cached.
	Messages []ai.Message
	// Sources has the entry that each of Messages came from.
	Sources []*Entry
	// Entries has the latest compaction, the entries that it kept, and all
	// later ones, including those that give no message.
	Entries []*Entry
	// Fresh is the index of the first message since the latest compaction or
	// edit. The usage of a reply before it measured a context that is gone.
	Fresh int
	// Model is the model that was last chosen or last answered, if any.
	Model ModelChange
	// ThinkingLevel is the level that was last chosen, or "" if none was.
	ThinkingLevel ai.ThinkingLevel
}

// Context returns the context of the leaf. That takes constant time, except
// for the first call after a compaction, an edit or a move of the leaf.
func (s *Session) Context() Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.context()
	c.Messages, c.Sources, c.Entries = slices.Clip(c.Messages), slices.Clip(c.Sources), slices.Clip(c.Entries)
	return c
}

// projection is a context under construction.
type projection struct {
	Context
	edits map[string]*ContextEdit // by target
	stale bool                    // the leaf has a different context by now
}

func (s *Session) context() Context {
	if old := s.projection; old == nil || old.stale {
		s.projection = s.project()
		if old != nil {
			release(old.Entries, s.projection.Entries)
		}
	}
	return s.projection.Context
}

func (s *Session) invalidate() {
	if s.projection != nil {
		s.projection.stale = true
	}
}

// advance makes e the leaf, and extends the context if that is all it takes.
func (s *Session) advance(e *Entry) {
	if e.parent != s.leaf || e.kind == TypeCompaction || e.kind == TypeContextEdit {
		s.invalidate()
	}
	s.leaf = e
	if p := s.projection; p != nil && !p.stale {
		p.add(e)
		p.choose(e)
	}
}

// release frees the decoded data of the entries that have left the context.
func release(before, after []*Entry) {
	stays := make(map[*Entry]bool, len(after))
	for _, e := range after {
		stays[e] = true
	}
	for _, e := range before {
		if !stays[e] {
			e.data = nil
		}
	}
}

// load decodes an entry and keeps the result. It reports an entry that cannot
// be decoded, once, and treats it as one of an unknown type.
func (s *Session) load(e *Entry) Data {
	data, err := e.decode()
	if err != nil {
		s.notify("%s:%d: left out an entry that cannot be read: %v", s.fileName(), e.line, err)
		data = &Unknown{Type: e.kind}
	}
	e.data = data
	return data
}

func (s *Session) project() *projection {
	p := &projection{edits: map[string]*ContextEdit{}}
	path := s.leaf.Path()
	compaction, kept, later := s.split(path)
	for _, e := range slices.Concat(kept, later) {
		if e.kind != TypeContextEdit {
			continue
		}
		if edit, ok := s.load(e).(*ContextEdit); ok {
			p.edits[edit.TargetID] = edit
		}
	}
	if compaction != nil {
		p.addCompacted(compaction, kept)
	}
	for _, e := range later {
		p.add(e)
	}
	p.chooseLatest(path)
	return p
}

// split finds the latest compaction on a path, the entries that it kept and those after it.
func (s *Session) split(path []*Entry) (compaction *Entry, kept, later []*Entry) {
	for i, e := range slices.Backward(path) {
		if e.kind != TypeCompaction {
			continue
		}
		if data, ok := s.load(e).(*Compaction); ok {
			if first := slices.Index(path[:i], s.keptFrom(data)); first >= 0 {
				kept = path[first:i]
			}
			return e, kept, path[i+1:]
		}
	}
	return nil, nil, path
}

// keptFrom returns the first entry that a compaction kept or, if that was on a
// damaged line, the entry after it.
func (s *Session) keptFrom(c *Compaction) *Entry {
	if e := s.byID[c.FirstKeptEntryID]; e != nil {
		return e
	}
	return s.heirs[c.FirstKeptEntryID]
}

func (p *projection) addCompacted(compaction *Entry, kept []*Entry) {
	p.Entries = append(p.Entries, compaction)
	if system := compaction.data.(*Compaction).SystemMessage; system != nil {
		p.addMessage(compaction, system)
	}
	p.addMessage(compaction, compaction.message(compaction.data))
	for _, e := range kept {
		// The checkpoint covers the system messages, and the summary any earlier one.
		if e.role != "system" && e.kind != TypeCompaction {
			p.add(e)
		}
	}
	p.Fresh = len(p.Messages)
}

func (p *projection) add(e *Entry) {
	p.Entries = append(p.Entries, e)
	if e.kind == TypeContextEdit {
		p.Fresh = len(p.Messages)
	}
	if !e.hasMessage() {
		return
	}
	message := e.message(e.session.load(e))
	if edit := p.edits[e.id]; edit != nil {
		message = edit.apply(message)
	}
	if message != nil {
		p.addMessage(e, message)
	}
}

func (p *projection) addMessage(source *Entry, message ai.Message) {
	p.Messages = append(p.Messages, message)
	p.Sources = append(p.Sources, source)
}

// choose takes over the model or thinking level that e names.
func (p *projection) choose(e *Entry) {
	if !e.namesModel() && e.kind != TypeThinkingLevel {
		return
	}
	switch d := e.session.load(e).(type) {
	case *ThinkingLevelChange:
		p.ThinkingLevel = d.ThinkingLevel
	case *ModelChange:
		p.Model = *d
	case *Message:
		if reply, ok := d.Message.(*ai.AssistantMessage); ok {
			p.Model = ModelChange{Provider: reply.Provider, ModelID: reply.Model}
		}
	}
}

// chooseLatest is choose for a whole path. It goes backward to decode as little as it can.
func (p *projection) chooseLatest(path []*Entry) {
	for _, e := range slices.Backward(path) {
		if (e.namesModel() && p.Model == ModelChange{}) || (e.kind == TypeThinkingLevel && p.ThinkingLevel == "") {
			p.choose(e)
		}
	}
}

func (e *Entry) namesModel() bool { return e.kind == TypeModelChange || e.role == "assistant" }

// apply returns a copy of message with the new content, or nil to leave it out.
func (edit *ContextEdit) apply(message ai.Message) ai.Message {
	if edit.Replacement == nil {
		return nil
	}
	content := edit.Replacement.Content
	switch m := message.(type) {
	case *ai.UserMessage:
		edited := *m
		edited.Content = content
		return &edited
	case *ai.AssistantMessage:
		edited := *m
		edited.Content = content
		return &edited
	case *ai.ToolResultMessage:
		edited := *m
		edited.Content = content
		return &edited
	case *ai.CustomMessage:
		edited := *m
		edited.Content, edited.Plain = content, false
		return &edited
	}
	return message
}

func (s *Session) checkEditable(id string) error {
	target, err := s.find(id)
	if err != nil {
		return err
	}
	if !slices.Contains(s.leaf.Path(), target) {
		return fmt.Errorf("entry %q is not on the current branch", id)
	}
	if target.kind != TypeCustomMessage && !slices.Contains([]string{"user", "assistant", "toolResult", "custom"}, target.role) {
		return fmt.Errorf("entry %q is not a user, assistant, tool result or custom message", id)
	}
	return nil
}

// checkpoint returns the prompt and tools in force, or nil if none were declared.
func (s *Session) checkpoint(timestamp int64) *ai.SystemMessage {
	messages := s.context().Messages
	if !slices.ContainsFunc(messages, func(m ai.Message) bool { return m.Role() == "system" }) {
		return nil
	}
	system := ai.CurrentSystem(messages)
	system.Timestamp = timestamp
	return system
}

// Omitted returns the ids of the messages that the edits among some entries of a branch leave out of the context.
func Omitted(entries []*Entry) map[string]bool {
	omitted := map[string]bool{}
	for _, e := range entries {
		if e.kind != TypeContextEdit {
			continue
		}
		data, _ := e.Data() // an edit that cannot be read has no effect
		if edit, ok := data.(*ContextEdit); ok && edit.Replacement == nil {
			omitted[edit.TargetID] = true
		} else if ok {
			delete(omitted, edit.TargetID)
		}
	}
	return omitted
}
