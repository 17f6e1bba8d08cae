package web

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/export/markup"
	"github.com/tau/tau/internal/workspace/resource"
	"github.com/tau/tau/session"
)

// maxTitle is how many characters of a message stand in for a name.
const maxTitle = 120

// sessionPage is a tab of a session.
type sessionPage struct {
	frame
	Tab     string
	Status  status
	Dialogs *live.Dialogs

	Cursor   string
	Progress progress
	Tree     treePicture
}

// status is what the header and the composer show.
type status struct {
	live.State
	Title, Name string
	Commands    []harness.Command

	// A page starts without the rest, and its first event brings it.
	Model     *ai.Model
	Providers []providerModels
	Thinking  ai.ThinkingLevel
	Context   harness.ContextUsage
	Cost      ai.Cost
	Queue     harness.QueueUpdate
}

type providerModels struct {
	ID     string
	Models []*ai.Model
}

// briefStatus is the part of a status that takes no time, however long the session is.
func briefStatus(store *session.Session, state live.State) status {
	return status{State: state, Title: titleOf(store), Name: store.Name(), Commands: suggested()}
}

func fullStatus(hs *app.Session, state live.State) status {
	st := briefStatus(hs.Store(), state)
	st.Model, st.Thinking, st.Queue = hs.Model(), hs.Thinking(), hs.Queued()
	st.Context, st.Cost = hs.ContextUsage(), hs.Store().Stats().Usage.Cost
	if state.Held {
		st.Commands = suggested(hs.Commands()...)
	}
	models := hs.Models()
	if st.Model != nil && !slices.ContainsFunc(models, func(m *ai.Model) bool { return m.Ref() == st.Model.Ref() }) {
		models = append([]*ai.Model{st.Model}, models...)
	}
	st.Providers = byProvider(models)
	return st
}

func byProvider(models []*ai.Model) []providerModels {
	var groups []providerModels
	for _, model := range models {
		if len(groups) == 0 || groups[len(groups)-1].ID != model.Provider {
			groups = append(groups, providerModels{ID: model.Provider})
		}
		last := &groups[len(groups)-1]
		last.Models = append(last.Models, model)
	}
	return groups
}

func titleOf(store *session.Session) string {
	if name := store.Name(); name != "" {
		return name
	}
	header, entries := store.Header(), store.Entries()
	first := slices.IndexFunc(entries, func(e *session.Entry) bool { return e.Role() == "user" })
	if header.ParentSession != "" { // as in listedTitle
		created := header.Created()
		first = max(first, slices.IndexFunc(entries, func(e *session.Entry) bool { return e.Role() == "user" && e.Time().After(created) }))
	}
	if first < 0 {
		return "New session"
	}
	return cmp.Or(excerpt(textOf(entries[first].Message())), "Untitled")
}

// excerpt returns the start of a text as one line, without the commonest marks
// of Markdown. For a skill's message, whole or cut short, that is the command.
func excerpt(text string) string {
	if skill, _ := resource.ParseSkillBlock(text); skill.Name != "" {
		text = "/skill:" + skill.Name + " " + skill.Request
	}
	start := strings.NewReplacer("**", "", "`", "").Replace(fmt.Sprintf("%.*s", maxTitle, text))
	return strings.Join(strings.Fields(start), " ")
}

func textOf(message ai.Message) string {
	switch m := message.(type) {
	case *ai.UserMessage:
		return m.Content.Text()
	case *ai.AssistantMessage:
		return cmp.Or(m.Content.Text(), m.ErrorMessage)
	case *ai.ToolResultMessage:
		return m.ToolName + ": " + m.Content.Text()
	case *ai.BashMessage:
		return "!" + m.Command
	case *ai.CompactionSummaryMessage:
		return m.Summary
	case *ai.BranchSummaryMessage:
		return m.Summary
	}
	return ""
}

// showSession writes a tab of a session, after fill has added the tab's own content.
func (s *Server) showSession(c call, sess *live.Session, tab string, fill func(*sessionPage, *session.Session) error) error {
	page := sessionPage{Tab: tab, Dialogs: &sess.Dialogs}
	err := sess.Read(func(store *session.Session) error {
		page.Status = briefStatus(store, sess.State())
		return fill(&page, store)
	})
	if err == nil {
		page.frame, err = s.frame(c.ctx(), s.library.admit(sess.Dir()), page.Status.Title, sessionURL(sess.Path()))
	}
	if err != nil {
		return err
	}
	return c.page(tab, page)
}

func (s *Server) chat(c call, sess *live.Session) error {
	return s.showSession(c, sess, "chat", func(page *sessionPage, store *session.Session) (err error) {
		var t transcript
		page.Progress, err = t.advance(store, page.Status.State)
		page.Cursor = t.cursor
		return err
	})
}

// earlier sends the page of entries that ends with the one named.
func earlier(c call, sess *live.Session) error {
	var items template.HTML
	err := sess.Read(func(store *session.Session) (err error) {
		entries := lastPage(store.Entry(c.field("until")))
		if len(entries) == 0 {
			return fmt.Errorf("that entry was %w", session.ErrNotFound)
		}
		renderer := markup.Renderer{Highlighter: markup.NewHighlighter(highlightBudget), Omitted: session.Omitted(store.Branch())}
		if items, err = renderItems(renderer.Items(store, entries)); err == nil {
			items, err = withEarlier(entries[0], items)
		}
		return err
	})
	if err != nil {
		return err
	}
	c.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, err = io.WriteString(c.w, string(items))
	return err
}
