package harness

import (
	"cmp"
	"context"
	"iter"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/conversation/supervise"
)

// review tells the model when its turn was no answer or repeats earlier ones, and says how the run goes on.
func (r *run) review(ctx context.Context, turn *agent.TurnEnd) agent.Decision {
	var note *ai.CustomMessage
	decision := agent.Proceed
	switch {
	case turn.Message.Failed() || ctx.Err() != nil:
	case len(turn.ToolResults) > 0:
		note = r.progress.ReviewCalls(turn, r.tools)
	case r.cutByWindow(turn.Message):
		return agent.Stop // the run compacts and starts the loop again
	default:
		var answered bool
		if note, answered = r.progress.ReviewReply(turn.Message, r.tools); !answered {
			decision = agent.Continue
		}
	}
	if note != nil {
		r.inbox.afterTurn.push(note)
	}
	return decision
}

// reasonToStop returns why the model is not to be asked again, or nil.
func (r *run) reasonToStop() error {
	return cmp.Or(r.progress.Stuck(), r.budget.Exhausted(), r.budget.Priced(r.Model()))
}

// ask is the loop's provider. When the run has to stop, it sends no request and
// gives a failed reply that says why. Every front end, extension and reader of
// the session already takes such a reply for a run that did not finish, and
// later requests leave it out, so the history stays valid.
func (r *run) ask(ctx context.Context, request *ai.Request) iter.Seq[ai.Event] {
	reason := r.reasonToStop()
	if reason == nil {
		return r.warmer.streamTurn(ctx, request)
	}
	r.budget.Enforce()
	r.warmer.Stop() // a run that was stopped spends nothing more
	return supervise.Refusal(request.Model, "The run was stopped: "+reason.Error())
}
