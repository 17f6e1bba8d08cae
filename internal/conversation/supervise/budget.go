package supervise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

// Budget counts a session's turns and dollars against its limits. It is safe
// for concurrent use. Set the limits before its first use; zero means none.
type Budget struct {
	// MaxTurns is for each request of the user's, with all the runs that extensions add to it.
	MaxTurns int
	// MaxCost is for everything from now on.
	MaxCost float64

	mu    sync.Mutex
	turns int
	// spent is the cost of what has been stored, and running is what the tools
	// that are still at work have reported. A tool's cost moves from the second
	// to the first when its result is stored, so nothing counts twice.
	spent, running float64
	enforced       error
	// asides are the requests in spent that no entry has accounted for yet; see [Budget.Meter].
	asides []aside
	// uncounted is set by a reply that came without a cost, after which spent is too low.
	uncounted error
}

// Renew starts the count of turns again, for a new request of the user's.
func (b *Budget) Renew() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.turns, b.enforced, b.uncounted = 0, nil, nil
}

// Charge counts an entry that is being stored.
func (b *Budget) Charge(data session.Data) {
	b.mu.Lock()
	defer b.mu.Unlock()
	usage, reply := usageOf(data)
	if usage != nil {
		if from := b.asidesOf(usage, reply); from >= 0 {
			b.asides = b.asides[:from]
		} else {
			b.spent += usage.Cost.Total
		}
	}
	if reply == nil || reply.Failed() {
		return
	}
	b.turns++
	if b.MaxCost > 0 && usage.Cost.Total == 0 {
		b.uncounted = fmt.Errorf("a reply from %s/%s came without a cost, so the limit on cost cannot be kept (--max-cost)", reply.Provider, reply.Model)
	}
}

// Priced returns an error if there is a limit on cost and a model's replies would not count towards it.
// A model that only routes to others has no price of its own, so it is judged by its replies.
func (b *Budget) Priced(model *ai.Model) error {
	if b.MaxCost == 0 || model == nil || model.API == ai.VirtualAPI || !model.Guessed.Cost && model.Cost.Input+model.Cost.Output > 0 {
		return nil
	}
	return fmt.Errorf("%s has no known cost, so --max-cost could never stop it; give it a cost in models.json, or use --max-turns instead", model.Ref())
}

// Affords returns why a request that is no turn, such as a summary, may not go to a model, or nil.
// Pending is what the caller has spent and not yet stored.
func (b *Budget) Affords(model *ai.Model, pending float64) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.overspent(pending), b.Priced(model))
}

func (b *Budget) overspent(pending float64) error {
	if spent := b.spent + pending; b.MaxCost > 0 && spent >= b.MaxCost {
		return fmt.Errorf("$%.4f has been spent, and the limit on cost is $%v (--max-cost)", spent, b.MaxCost)
	}
	return b.uncounted
}

// usageOf returns what an entry cost, if anything, and the reply if it is one.
func usageOf(data session.Data) (*ai.Usage, *ai.AssistantMessage) {
	switch data := data.(type) {
	case *session.Usage:
		return &data.Usage, nil
	case *session.Compaction:
		return data.Usage, nil
	case *session.BranchSummary:
		return data.Usage, nil
	case *session.Message:
		switch message := data.Message.(type) {
		case *ai.AssistantMessage:
			return &message.Usage, message
		case *ai.ToolResultMessage:
			return message.Usage, nil
		}
	}
	return nil, nil
}

// Exhausted returns which limit leaves no room for another turn, or nil.
func (b *Budget) Exhausted() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.overspent(0); err != nil || b.MaxTurns == 0 || b.turns < b.MaxTurns {
		return err
	}
	return fmt.Errorf("%w, which is %d (--max-turns)", ErrOutOfTurns, b.MaxTurns)
}

// ErrOutOfTurns is wrapped by the error of a budget whose turns are used up.
var ErrOutOfTurns = errors.New("it reached the limit on turns")

// Enforce notes that a run is being stopped, which counts if the budget is the reason.
func (b *Budget) Enforce() {
	if reason := b.Exhausted(); reason != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.enforced = fmt.Errorf("the last run was stopped: %w", reason)
	}
}

// Enforced returns an error if the budget has stopped a run since the user last asked for anything.
// No other run may start then: an extension that answers each end with a new message would spin.
func (b *Budget) Enforced() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.enforced
}

var errSpent = errors.New("the call was stopped, because the limit on cost was reached")

// Watch returns tools that are stopped as soon as the usage in their progress
// reports takes the cost to its limit. Without that, subagents could spend any amount in one call.
func (b *Budget) Watch(tools []agent.Tool) []agent.Tool {
	if b.MaxCost == 0 {
		return tools
	}
	watched := slices.Clone(tools)
	for i, tool := range tools {
		watched[i].Execute = func(ctx context.Context, call agent.Call) (agent.Result, error) { return b.execute(ctx, tool, call) }
	}
	return watched
}

func (b *Budget) execute(ctx context.Context, tool agent.Tool, call agent.Call) (agent.Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	m, update := &meter{budget: b}, call.Update
	call.Update = func(partial agent.Result) {
		if partial.Usage != nil && m.report(partial.Usage) {
			stop(errSpent)
		}
		update(partial)
	}
	result, err := tool.Execute(ctx, call)
	reported := m.close()
	if err != nil && errors.Is(context.Cause(ctx), errSpent) {
		result, err = agent.ErrorResult(errSpent.Error()), nil
	}
	if result.Usage == nil {
		result.Usage = reported
	}
	return result, err
}

// A meter is the share of one running call in [Budget.running]. The budget's lock guards it.
type meter struct {
	budget *Budget
	usage  *ai.Usage
	cost   float64
	closed bool // a tool may still report after it has returned
}

// report takes the call's usage so far, and says whether the limit is reached.
func (m *meter) report(usage *ai.Usage) bool {
	b := m.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if m.closed {
		return false
	}
	cost := usage.Cost.Total
	if b.asidesOf(usage, nil) >= 0 {
		cost = 0
	}
	b.running += cost - m.cost
	m.usage, m.cost = usage, cost
	return b.spent+b.running >= b.MaxCost
}

// close ends the share, and returns the usage that was last reported.
func (m *meter) close() *ai.Usage {
	m.budget.mu.Lock()
	defer m.budget.mu.Unlock()
	m.budget.running -= m.cost
	m.closed = true
	return m.usage
}
