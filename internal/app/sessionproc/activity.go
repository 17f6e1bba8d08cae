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

// activity knows what a session is doing.
//
// A session counts as working from the start of its process until its first
// messages are submitted. Otherwise tau wait could slip in between and find it idle.
type activity struct {
	session *app.Session
	// live is that session as pages see it, in pool.
	live *live.Session
	pool *live.Pool

	mu       sync.Mutex
	started  bool
	question string // empty unless one is open
	calls    []call // the tool calls that are running
	retrying bool
	// changed is closed, and replaced, when started or question changes.
	changed chan struct{}
}

type call struct{ id, summary string }

func (a *activity) hasStarted() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.started
}

func (a *activity) change(do func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	do()
	close(a.changed)
	a.changed = make(chan struct{})
}

func (a *activity) follow(event harness.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch e := event.(type) {
	case *agent.ToolStart:
		a.calls = append(a.calls, call{e.ToolCallID, summarize(e)})
	case *agent.ToolEnd:
		a.calls = slices.DeleteFunc(a.calls, func(c call) bool { return c.id == e.ToolCallID })
	case *harness.RetryStart:
		a.retrying = true
	case *agent.TurnStart, *harness.Settled:
		a.calls, a.retrying = nil, false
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
func (a *activity) state() (state, doing string) {
	a.mu.Lock()
	started, question, calls, retrying := a.started, a.question, slices.Clone(a.calls), a.retrying
	a.mu.Unlock()
	if asked := a.live.Questions(); question == "" && len(asked) > 0 { // A command of a page has asked it.
		question = cmp.Or(asked[0].Title, "a question")
	}
	switch jobs := a.session.Jobs().Running(); {
	case question != "":
		return Waiting, brief(question)
	case !started:
		return Working, "starting"
	case a.session.Compacting():
		return Working, "compacting the context"
	case len(calls) > 0:
		return Working, calls[0].summary
	case retrying:
		return Working, "waiting to retry"
	case !a.session.Idle():
		return Working, "replying"
	case a.live.HasTasks():
		return Working, "running your command"
	case jobs > 0:
		return Idle, fmt.Sprintf("commands running: %d", jobs)
	}
	return Idle, ""
}

// atRest reports whether nothing would be lost if the process ended.
func (a *activity) atRest() bool {
	state, doing := a.state()
	return state == Idle && doing == "" && len(a.pool.Guests()) == 0
}

// wait returns when the session is idle.
func (a *activity) wait(ctx context.Context) error {
	for {
		if err := a.session.Wait(ctx); err != nil {
			return err
		}
		a.mu.Lock()
		changed, liveChanged := a.changed, a.live.Changed()
		blocked := !a.started || a.question != ""
		a.mu.Unlock()
		if !blocked && !a.live.HasTasks() {
			return a.session.Wait(ctx)
		}
		select {
		case <-changed:
		case <-liveChanged:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
