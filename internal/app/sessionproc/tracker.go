package sessionproc

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/tui/text"
)

// tracker follows what a session is doing.
//
// A session counts as working from the start of its process until its first
// messages are submitted. Otherwise tau wait could slip in between and find it idle.
type tracker struct {
	session *app.Session
	// live is that session as pages see it, in pool.
	live *live.Session
	pool *live.Pool

	mu       sync.Mutex
	started  bool
	question string // empty unless one is open
	calls    []call // the tool calls that are running
	retrying bool
	// failure says why the first messages did not all go through, until another run begins.
	failure string
	// changed is closed, and replaced, when started or question changes.
	changed chan struct{}
}

type call struct{ id, summary string }

func (t *tracker) hasStarted() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.started
}

// outcome judges the last run of a session that is idle.
func (t *tracker) outcome() Outcome {
	outcome := outcomeOf(t.session.Store())
	outcome.CutShort = outcome.CutShort && outcome.Reply == nil
	outcome.Failure = t.lastFailure()
	return outcome
}

func (t *tracker) lastFailure() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failure
}

func (t *tracker) change(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do()
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *tracker) follow(event harness.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *agent.ToolStart:
		t.calls = append(t.calls, call{e.ToolCallID, summarize(e)})
	case *agent.ToolEnd:
		t.calls = slices.DeleteFunc(t.calls, func(c call) bool { return c.id == e.ToolCallID })
	case *harness.RetryStart:
		t.retrying = true
	case *agent.TurnStart:
		t.calls, t.retrying, t.failure = nil, false, ""
	case *harness.Settled:
		t.calls, t.retrying = nil, false
	case *harness.ExtensionError:
		if e.Event == "command" && !t.started {
			t.failure = "the command failed: " + e.Error
		}
	}
}

func summarize(start *agent.ToolStart) string {
	var args struct {
		Command string `json:"command"`
		Pattern string `json:"pattern"`
		Path    string `json:"path"`
	}
	_ = jsonx.Unmarshal(start.Args, &args) // Other tools are shown by their names alone.
	return brief(strings.TrimSpace(start.ToolName + " " + cmp.Or(args.Command, args.Pattern, args.Path)))
}

func brief(s string) string {
	const columns = 200
	return text.Truncate(text.OneLine(s[:min(len(s), 16*columns)]), columns, "…")
}

// state returns the state, and a few words on it.
func (t *tracker) state() (state, doing string) {
	t.mu.Lock()
	started, question, calls, retrying := t.started, t.question, slices.Clone(t.calls), t.retrying
	t.mu.Unlock()
	if asked := t.live.Questions(); question == "" && len(asked) > 0 { // A command of a page has asked it.
		question = cmp.Or(asked[0].Title, "a question")
	}
	switch jobs := t.session.Jobs().Running(); {
	case question != "":
		return Waiting, brief(question)
	case t.session.Compacting():
		return Working, "compacting the context"
	case len(calls) > 0:
		return Working, calls[0].summary
	case retrying:
		return Working, "waiting to retry"
	case !t.session.Idle():
		return Working, "replying"
	case !started:
		return Working, "starting"
	case t.live.HasTasks():
		return Working, "running your command"
	case jobs > 0:
		return Idle, fmt.Sprintf("commands running: %d", jobs)
	}
	return Idle, ""
}

// atRest reports whether nothing would be lost if the process ended.
func (t *tracker) atRest() bool {
	state, doing := t.state()
	return state == Idle && doing == "" && len(t.pool.Guests()) == 0
}

// wait returns when the session is idle.
func (t *tracker) wait(ctx context.Context) error {
	for {
		if err := t.session.Wait(ctx); err != nil {
			return err
		}
		t.mu.Lock()
		changed, liveChanged := t.changed, t.live.Changed()
		blocked := !t.started || t.question != ""
		t.mu.Unlock()
		if !blocked && !t.live.HasTasks() {
			return t.session.Wait(ctx)
		}
		select {
		case <-changed:
		case <-liveChanged:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
