package harness

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/conversation/outline"
)

// recorder notes in the session what extensions, templates and skills did that
// the messages do not show, so that `tau replay` can tell when they do otherwise.
//
// The outliner, shape, opener and added belong to the run that is under way, and
// need no lock because only one task works at a time. The other fields are also
// written by input, commands and dialogs on other goroutines, so each guards itself.
type recorder struct {
	history  history
	typed    sync.Map // *ai.UserMessage → the text that it was expanded from, until it is stored
	answers  list[outline.Answer]
	commands list[string]
	outliner outline.Outliner
	shape    outline.Shape // of the request under way
	opener   ai.Message    // of the run under way
	added    []string
	// picked says that the active tools were chosen by something that a replay does not run, such as a command or a tool.
	picked atomic.Bool
}

func (r *recorder) opened(first ai.Message, added []*ai.CustomMessage) {
	r.opener, r.added = first, nil
	for _, message := range added {
		r.added = append(r.added, outline.MessageUnit(message).Hash)
	}
}

func (r *recorder) shaped(stored, sent []ai.Message) {
	r.shape = outline.Shape{}
	if !slices.Equal(stored, sent) {
		r.shape = outline.ShapeOf(r.outliner.Of(stored), r.outliner.Of(sent))
	}
	r.shape.ToolsPicked = r.picked.Load()
}

// watchPayload notes what the request's OnPayload, if any, changes.
func (r *recorder) watchPayload(options *ai.Options) {
	edit := options.OnPayload
	if edit == nil {
		return
	}
	options.OnPayload = func(ctx context.Context, before []byte) ([]byte, error) {
		after, err := edit(ctx, before)
		if err == nil && !bytes.Equal(before, after) {
			r.shape.Payload = outline.Hashed(outline.PayloadChanges(before, after))
		}
		return after, err
	}
}

// storing writes the record that belongs in front of a message.
func (r *recorder) storing(message ai.Message) {
	var input outline.Input
	if text, expanded := r.typed.LoadAndDelete(message); expanded {
		input.Text = text.(string)
	}
	if fromUser := message.Role() == "user"; message == r.opener {
		input.Opens, input.Added, input.Commands = !fromUser, r.added, r.commands.drain()
	} else {
		input.Joined = fromUser
	}
	if input.Text != "" || input.Joined || input.Opens || len(input.Added)+len(input.Commands) > 0 {
		r.history.record(outline.Entry(outline.InputEntry, input))
	}
	if message.Role() == "assistant" && !r.shape.IsZero() {
		r.history.record(outline.Entry(outline.ShapeEntry, r.shape))
		r.shape = outline.Shape{}
	}
}

func (r *recorder) answered(dialog Dialog, answer string, ok bool) {
	if dialog.Kind != DialogSelect {
		answer = ""
	}
	r.answers.push(outline.Answer{Choice: answer, OK: ok})
}

// gated runs a gate and notes its decision.
func (r *recorder) gated(ctx context.Context, use *agent.ToolUse, gate func(context.Context, *agent.ToolUse) *agent.Result) *agent.Result {
	r.answers.drain()
	before := use.Arguments
	refusal := gate(ctx, use)
	record := outline.Gate{ToolCallID: use.ToolCallID, Blocked: refusal != nil, Answers: r.answers.drain()}
	record.Rewritten = outline.Rewritten(before, use.Arguments)
	if ctx.Err() != nil {
		record = outline.Gate{ToolCallID: use.ToolCallID, Aborted: true}
	}
	if record.Blocked || record.Aborted || record.Rewritten != "" || len(record.Answers) > 0 {
		r.history.record(outline.Entry(outline.GateEntry, record))
	}
	return refusal
}
