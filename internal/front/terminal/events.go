package terminal

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/front/terminal/chrome"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/front/terminal/transcript"
	"github.com/tau/tau/session"
)

// eventView shows the session's events.
type eventView struct {
	*ui
	// endRetry and endCompaction take those two out of the status.
	endRetry, endCompaction func()
	// reply is the latest one.
	reply *ai.AssistantMessage
}

// newEventView shows the session as it is, so that the first frame need not wait for it to start.
func newEventView(u *ui) *eventView {
	f := &eventView{ui: u, endRetry: func() {}, endCompaction: func() {}}
	u.layout.list()
	f.showHistory(u.session.Store().Context())
	return f
}

// receive is the session's subscriber. It runs on the session's goroutines.
func (f *eventView) receive(event harness.Event) {
	if reset, ok := event.(*harness.Reset); ok {
		// By the time that the screen gets to it, the history may hold what later events will add again.
		history := f.session.Store().Context()
		f.screen.Post(func() { f.reset(reset.Reason, history) })
		return
	}
	f.screen.Post(func() {
		f.transcript.Apply(event)
		f.followRun(event)
		f.followSession(event)
		f.followDisplay(event)
	})
}

func (f *eventView) reset(reason string, history session.Context) {
	if reason != "tree" {
		f.composer.loading = true
		f.clearExtensions()
		f.display.load()
		f.layout.list()
		f.tabStatus.custom = nil
	}
	if reason != "startup" && reason != "reload" {
		f.showHistory(history)
	}
	f.tabStatus.showTitle()
}

func (f *eventView) showHistory(history session.Context) {
	f.reply = nil
	f.transcript.Load(history.Entries)
	f.screen.SetTranscript(f.transcript)
	f.composer.loadHistory(history.Messages)
	f.restoreDrafts()
	f.footer.refresh()
}

func (f *eventView) clearExtensions() {
	f.layout.clearExtensions()
	f.composer.own.Completer = newCompleter(f.session)
	f.transcript.SetRenderers(transcript.Renderers{})
	f.status.Custom, f.look.ThinkingLabel = chrome.Working{}, ""
	f.footer.update(func(facts *chrome.Facts) { clear(facts.Statuses) })
}

func (f *eventView) followRun(event harness.Event) {
	switch e := event.(type) {
	case *agent.RunStart:
		f.endRetry()
		f.status.StartRun()
		f.tabStatus.set("working")
	case *agent.TurnStart, *agent.MessageUpdate:
		f.status.Heard()
	case *agent.MessageEnd:
		if reply, ok := e.Message.(*ai.AssistantMessage); ok {
			f.status.EndReply()
			f.noteCacheMiss(f.reply, reply)
			f.reply = reply
		}
		f.footer.refresh()
	case *harness.Settled:
		f.endRetry()
		f.status.EndRun()
		f.tabStatus.endRun(outcomeOf(f.reply))
	case *harness.RetryStart:
		f.beginRetry(e)
	case *harness.SummaryRetryScheduled:
		f.transcript.Warn(e.ErrorMessage)
		f.beginRetry((*harness.RetryStart)(e))
	case *harness.RetryEnd, *harness.SummaryRetryStart, *harness.SummaryRetryEnd:
		f.endRetry()
	case *harness.CompactionStart:
		f.endCompaction = f.status.Begin(chrome.Task{Label: "Compacting the context", Cancel: f.sender.abort})
	case *harness.CompactionEnd:
		f.showCompaction(e)
	}
}

func outcomeOf(reply *ai.AssistantMessage) string {
	switch {
	case reply == nil || reply.StopReason == ai.StopAborted:
		return "idle"
	case reply.Failed():
		return "error"
	}
	return "done"
}

func (f *eventView) beginRetry(e *harness.RetryStart) {
	f.endRetry()
	f.endRetry = f.status.Begin(chrome.Task{
		Label:  fmt.Sprintf("Retrying (%d of %d)", e.Attempt, e.MaxAttempts),
		Until:  time.Now().Add(time.Duration(e.DelayMs) * time.Millisecond),
		Cancel: f.sender.abort,
	})
}

func (f *eventView) showCompaction(e *harness.CompactionEnd) {
	f.endRetry()
	f.endCompaction()
	switch {
	case e.Result != nil:
		f.reply = nil
		f.transcript.AddMessage(&ai.CompactionSummaryMessage{Summary: e.Result.Summary, TokensBefore: e.Result.TokensBefore})
	case e.Aborted:
		f.transcript.Status("Compaction cancelled.")
	default:
		f.transcript.Error(cmp.Or(e.ErrorMessage, "the compaction failed"))
	}
	f.footer.refresh()
}

// noteCacheMiss points out a request that paid again for much of what the one before it had cached.
func (f *eventView) noteCacheMiss(previous, reply *ai.AssistantMessage) {
	const worthSaying = 10_000 // tokens
	if !f.look.Settings.Notices.CacheMisses || previous == nil || reply.Failed() {
		return
	}
	if missed := previous.Usage.CacheRead + previous.Usage.CacheWrite - reply.Usage.CacheRead; missed >= worthSaying {
		f.transcript.Warn("Cache miss: " + look.Tokens(missed) + " tokens were paid for again. /context shows what changed.")
	}
}

func (f *eventView) followSession(event harness.Event) {
	switch e := event.(type) {
	case *harness.Ready:
		f.composer.loading = false
		f.composer.own.RefreshMenu()
		f.display.load()
		f.display.warn()
		f.keyboard.warnOfConflicts()
		f.layout.list()
		f.footer.refresh()
	case *harness.QueueUpdate:
		f.layout.queue.Set(e.Steering, e.FollowUp)
	case *harness.EntryAppended:
		if e.Entry.Type() == session.TypeCustom {
			f.transcript.AddEntry(e.Entry)
		}
		f.footer.refresh()
	case *harness.NameChange:
		f.tabStatus.showTitle()
		f.footer.refresh()
	case *harness.ModelChange, *harness.ThinkingChange:
		f.footer.refresh()
	case *harness.Warning:
		f.transcript.Warn(e.Message)
	case *harness.ExtensionError:
		f.transcript.Error(fmt.Sprintf("extension %s (%s): %s", f.look.Path(e.Path), e.Event, e.Error))
	}
}

func (f *eventView) followDisplay(event harness.Event) {
	switch e := event.(type) {
	case *harness.Notice:
		f.notify(e.Level, e.Message)
	case *harness.Status:
		f.footer.setStatus(e.Key, look.KeepStyles(e.Text))
	case *harness.Widget:
		f.layout.setTextWidget(e)
	case *harness.Title:
		f.tabStatus.SetTitle(e.Title)
	case *harness.EditorText:
		if shared := f.attachment.process.Live(); shared == nil || !shared.Took(e) {
			f.composer.editor.SetText(e.Text)
		}
	}
}
