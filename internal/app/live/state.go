package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/session"
)

// State is what a session shows besides its stored entries. It is a snapshot:
// its maps are replaced, never changed.
type State struct {
	// Version counts the changes other than streamed output.
	Version int
	// Held says that this server has the session open, with its extensions running.
	Held bool
	// Elsewhere says that another process has it open.
	Elsewhere bool
	// Activity says what the session is doing, or is "" if nothing.
	Activity string
	Output   map[string]ai.Contents // of the tools that are running, by call
	Statuses map[string]string
	Widgets  map[string]string

	shells     []Shell
	reply      *ai.AssistantMessage
	replyAfter int // how many entries there were when the reply began
}

// Reply returns the reply that is being streamed, unless it is among the entries by now.
func (s State) Reply(entries []*session.Entry) *ai.AssistantMessage {
	stored := entries[min(s.replyAfter, len(entries)):]
	if s.reply == nil || slices.ContainsFunc(stored, func(e *session.Entry) bool { return e.Role() == "assistant" }) {
		return nil
	}
	return s.reply
}

// stream takes in output as it arrives, and reports whether the event was such.
func (s *State) stream(event harness.Event) bool {
	switch e := event.(type) {
	case *agent.MessageUpdate:
		s.reply = e.Event.Message
	case *agent.ToolUpdate:
		s.Output = with(s.Output, e.ToolCallID, e.Partial.Content, true)
	default:
		return false
	}
	return true
}

// apply takes in any other event.
func (s *State) apply(event harness.Event, store *session.Session) {
	s.Version++
	switch e := event.(type) {
	case *agent.TurnStart:
		s.Activity, s.Output = "Working", nil
	case *agent.MessageStart:
		if reply, ok := e.Message.(*ai.AssistantMessage); ok {
			s.reply, s.replyAfter = reply, len(store.Entries())
		}
	case *agent.ToolStart:
		s.Output = with(s.Output, e.ToolCallID, nil, true)
	case *harness.RetryEnd:
		s.Activity = ""
	case *harness.CompactionStart:
		s.Activity = "Compacting"
	case *harness.CompactionEnd:
		s.Activity = ""
	case *harness.RetryStart:
		s.Activity = fmt.Sprintf("Retrying, attempt %d of %d", e.Attempt, e.MaxAttempts)
	case *harness.Settled:
		s.Activity, s.Output, s.reply = "", nil, nil
		s.shells = slices.DeleteFunc(slices.Clone(s.shells), func(shell Shell) bool { return shell.Done })
	case *harness.Reset:
		if e.Reason != "tree" {
			s.Statuses, s.Widgets = nil, nil
		}
	case *harness.Status:
		s.Statuses = with(s.Statuses, e.Key, text.Strip(e.Text), e.Text != "")
	case *harness.Widget:
		s.Widgets = with(s.Widgets, e.Key, text.Strip(strings.Join(e.Lines, "\n")), e.Lines != nil)
	}
}

// with returns a copy of m that has key set to value, or lacks key unless present.
func with[V any](m map[string]V, key string, value V, present bool) map[string]V {
	changed := make(map[string]V, len(m)+1)
	maps.Copy(changed, m)
	if changed[key] = value; !present {
		delete(changed, key)
	}
	return changed
}

// noticeOf returns the notice for an event. It has no text if there is none.
func noticeOf(event harness.Event) Notice {
	switch e := event.(type) {
	case *harness.Notice:
		return Notice{Level: cmp.Or(e.Level, "info"), Text: text.Strip(e.Message)}
	case *harness.Warning:
		return Notice{Level: "warning", Text: e.Message}
	case *harness.ExtensionError:
		return Notice{Level: "error", Text: e.Path + " (" + e.Event + "): " + e.Error}
	case *harness.CompactionEnd:
		return Notice{Level: "error", Text: e.ErrorMessage}
	}
	return Notice{}
}
