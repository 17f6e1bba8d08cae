package acp

import (
	"cmp"
	"fmt"
	"strings"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/tui/text"
)

// reply is what a thread remembers of the run that it is showing.
type reply struct {
	// echoed says that the next user's message is the editor's own prompt, which it shows already.
	echoed atomic.Bool
	// streamed says that the message under way has come in pieces. Only observe uses it.
	streamed bool
}

// observe turns the session's events into updates.
func (t *thread) observe(event harness.Event) {
	switch e := event.(type) {
	case *agent.MessageUpdate:
		t.stream(e.Event)
	case *agent.MessageEnd:
		t.finish(e.Message)
	case *agent.ToolStart:
		t.send(t.calls.begin(t.describe(e.ToolName, e.Args), e.ToolCallID))
	case *agent.ToolUpdate:
		t.send(t.calls.progress(e.ToolCallID, e.Partial.Content)...)
	case *agent.ToolEnd:
		t.send(t.calls.end(e.ToolCallID, e.Result.Content, e.Result.Details, e.IsError)...)
	case *agent.TurnEnd:
		t.send(t.usage()...)
	case *harness.Ready:
		t.send(append(t.usage(), t.availableCommands(), t.configUpdate())...)
	case *harness.ModelChange, *harness.ThinkingChange:
		t.send(append(t.usage(), t.configUpdate())...)
	case *harness.NameChange:
		t.send(titleUpdate(t.session.Store().Name()))
	case *harness.Status:
		if e.Key == planMode {
			t.showPlanning(e.Text != "")
		}
	case *harness.Reset:
		t.reset(e.Reason)
	default:
		t.report(event)
	}
}

// report tells the user of the events that are only news.
func (t *thread) report(event harness.Event) {
	switch e := event.(type) {
	case *harness.Notice:
		t.notify(cmp.Or(e.Level, "info"), e.Message)
	case *harness.Warning:
		t.notify("warning", e.Message)
	case *harness.ExtensionError:
		t.say("error", e.Path+" ("+e.Event+"): "+e.Error)
	case *harness.EditorText:
		t.offer(e.Text)
	case *harness.RetryStart:
		// Pieces of the failed reply cannot be taken back, so this has to stand between them and the next.
		t.say("warning", fmt.Sprintf("The request failed, and is made again (%d of %d): %s", e.Attempt, e.MaxAttempts, e.ErrorMessage))
	case *harness.CompactionStart:
		t.notify("info", "Compacting the context.")
	case *harness.CompactionEnd:
		if e.ErrorMessage != "" {
			t.say("error", e.ErrorMessage)
		} else if e.Result != nil {
			t.say("info", compacted)
			t.send(t.usage()...)
		}
	}
}

func (t *thread) stream(event ai.Event) {
	switch {
	case event.Delta == "":
	case event.Type == ai.EventTextDelta:
		t.reply.streamed = true
		t.send(sdk.UpdateAgentMessageText(event.Delta))
	case event.Type == ai.EventThinkingDelta:
		t.reply.streamed = true
		t.send(sdk.UpdateAgentThoughtText(event.Delta))
	}
}

// finish shows a message, unless the editor has it already.
func (t *thread) finish(message ai.Message) {
	switch message := message.(type) {
	case *ai.AssistantMessage:
		if t.reply.streamed {
			t.reply.streamed = false
			return
		}
	case *ai.UserMessage:
		if store := t.session.Store(); store.Name() == "" && store.Stats().UserMessages == 1 {
			t.send(titleUpdate(message.Content.Text()))
		}
		if t.reply.echoed.Swap(false) {
			return
		}
	}
	t.send(chunks(message)...)
}

// reset follows a move that an extension made. The protocol has no way to clear what the editor shows.
func (t *thread) reset(reason string) {
	switch reason {
	case "startup":
	case "tree":
		t.say("info", "The conversation went back to an earlier point. The model no longer sees all that is above.")
	case "reload":
		t.showPlanning(t.planning.Load() && t.session.Workspace().BuiltinEnabled(planMode))
	default:
		t.showPlanning(false)
		t.say("info", "The conversation goes on in another session, "+t.session.Store().Header().ID+". Look for that one in the list to come back to it.")
	}
}

func (t *thread) usage() []sdk.SessionUpdate {
	window := t.session.ContextUsage()
	if window.Window == 0 {
		return nil
	}
	usage := &sdk.SessionUsageUpdate{Used: int64(window.Tokens), Size: int64(window.Window)}
	if cost := t.session.Store().Stats().Usage.Cost; !cost.Unknown {
		usage.Cost = &sdk.Cost{Amount: cost.Total, Currency: "USD"}
	}
	return []sdk.SessionUpdate{{UsageUpdate: usage}}
}

func titleUpdate(words string) sdk.SessionUpdate {
	return sdk.SessionUpdate{SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{Title: sdk.PatchSet(title(words))}}
}

// notify shows news beside the conversation if the editor has a place for that, and otherwise in it.
func (t *thread) notify(level, message string) {
	offered := t.server.client.Load().Session
	first, rest, _ := strings.Cut(strings.TrimSpace(text.Strip(message)), "\n")
	if offered == nil || offered.Notices == nil || first == "" {
		t.say(level, message)
		return
	}
	notice := &sdk.SessionUpdateNotice{Severity: sdk.NoticeSeverity(level), Title: first}
	if rest != "" {
		notice.Description = &rest
	}
	t.send(sdk.SessionUpdate{Notice: notice})
}

// say puts Tau's own words into the conversation, where the user is sure to see them.
func (t *thread) say(level, message string) {
	if message = strings.TrimSpace(message); message != "" {
		t.send(aside(map[string]string{"warning": "Warning: ", "error": "Error: "}[level] + message))
	}
}

// offer shows text that a terminal would put into its editor.
func (t *thread) offer(draft string) {
	if draft != "" {
		t.send(sdk.UpdateAgentMessageText("\n\n> To copy, change and send:\n\n" + fenced(draft) + "\n\n"))
	}
}
