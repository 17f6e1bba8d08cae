package harness

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/harness/prompt"
)

// A DryRun goes through the steps of a run with the session's extensions, but
// sends no request and runs no tool.
type DryRun struct {
	session *Session
	prompt  *prompt.Options
}

// Draft is a request that was not sent.
type Draft struct {
	// Stored is the conversation as it would be stored, and Messages as extensions then shape it.
	Stored, Messages []ai.Message
	// Encoded is the body that the provider's protocol makes of it, and Payload
	// the body as extensions leave it. Both are nil if the provider has no such body.
	Encoded, Payload           []byte
	ContextSteps, PayloadSteps []hook.Step
	// CompactionDue says that a real run would compact the conversation first.
	CompactionDue bool
}

// DryRun calls use while no run can start, and fails with [ErrBusy] if one is
// under way. The context that use gets marks the dry run, and reaches the
// extensions' handlers. What is stored, sent or selected with that context is
// dropped. What anyone does with another context meanwhile counts as usual.
func (s *Session) DryRun(ctx context.Context, use func(context.Context, *DryRun) error) error {
	return s.tasks.whenIdle(ctx, taskNavigate, func(ctx context.Context) error {
		if err := s.checkModel(); err != nil {
			return err
		}
		defer s.recorder.picked.Store(s.recorder.picked.Load())
		defer s.registry().tools.restorer()()
		defer s.models.beginTrial()()
		return use(context.WithValue(ctx, dryRunKey{}, true), &DryRun{session: s, prompt: s.PromptOptions()})
	})
}

type dryRunKey struct{}

// IsDryRun reports whether ctx belongs to a call of [Session.DryRun].
func IsDryRun(ctx context.Context) bool { return ctx.Value(dryRunKey{}) != nil }

func traceOf(ctx context.Context) hook.Trace { return hook.Trace{Tracing: IsDryRun(ctx)} }

// Interpret returns the message that an input becomes, or nil if an extension would consume it.
func (r *DryRun) Interpret(ctx context.Context, text string, images []ai.Image) (*ai.UserMessage, error) {
	in := Input{Text: text, Images: images}
	if _, _, found := r.session.commandIn(in); found {
		return nil, nil
	}
	return r.session.interpret(ctx, r.session.registry(), in)
}

// Begin starts a run with a message. It returns the event as extensions left it,
// with the prompt that later requests use and the messages that they add.
func (r *DryRun) Begin(ctx context.Context, first ai.Message) *hook.BeforeRun {
	event := r.session.beforeRun(ctx, first)
	r.prompt = event.Prompt
	return event
}

var errDryRun = errors.New("this is a dry run")

// Request returns the next request, had pending been added to the conversation.
// It is built by the code that builds the real ones. Encode asks for its
// body even if no extension looks at that.
func (r *DryRun) Request(ctx context.Context, encode bool, pending ...ai.Message) *Draft {
	s, draft := r.session, &Draft{CompactionDue: r.session.compactor.due()}
	loop := agent.Agent{History: new(agent.Memory), Setup: s.prompter.setup(ctx, s.prompter.withCurrentTools(r.prompt))}
	for _, message := range s.history.Messages() {
		loop.History.Append(message)
	}
	loop.Hooks.TransformContext = func(ctx context.Context, messages []ai.Message) []ai.Message {
		draft.Stored = slices.Clone(messages)
		draft.Messages, draft.ContextSteps = s.prompter.shapeContext(ctx, messages, r.prompt.Force)
		return draft.Messages
	}
	loop.Options.OnHeaders = nil
	loop.Options.OnPayload = func(ctx context.Context, payload []byte) ([]byte, error) {
		draft.Encoded = bytes.Clone(payload)
		event := &hook.ProviderRequest{Payload: draft.Encoded, Trace: traceOf(ctx)}
		s.registry().notify(ctx, event)
		draft.Payload, draft.PayloadSteps = event.Payload, event.Steps
		return nil, errDryRun
	}
	loop.Provider = ai.ProviderFunc(func(ctx context.Context, request *ai.Request) iter.Seq[ai.Event] {
		if encode || s.registry().wants((*hook.ProviderRequest)(nil)) {
			s.workspace().Encode(ctx, request)
		}
		return func(func(ai.Event) bool) {} // without a reply, the run ends
	})
	loop.Run(ctx, pending...)
	return draft
}

// Gate takes a call as far as the extensions that check it. It returns the
// arguments before and after them and their refusal, if any. For a call that
// does not get that far, because its tool or its arguments are wrong, before is nil.
func (r *DryRun) Gate(ctx context.Context, call ai.ToolCall) (before, after []byte, refusal *agent.Result) {
	var loop agent.Agent
	loop.Hooks.BeforeToolCall = func(ctx context.Context, use *agent.ToolUse) *agent.Result {
		before = use.Arguments
		refusal = r.session.calls.gate(ctx, use)
		after = use.Arguments
		return new(agent.ErrorResult(errDryRun.Error()))
	}
	loop.CallTool(ctx, agentTools(r.session.registry().tools.active()), "", call, nil)
	return before, after, refusal
}
