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
	"github.com/tau/tau/internal/backstage"
)

// rehearsal is the [backstage.Rehearsal] of a session.
type rehearsal struct {
	session *Session
	prompt  *prompt.Options
}

func (i inside) Rehearse(ctx context.Context, use func(context.Context, backstage.Rehearsal) error) error {
	s := i.session
	return s.activity.whenIdle(ctx, taskNavigate, func(ctx context.Context) error {
		if err := s.checkModel(); err != nil {
			return err
		}
		s.rehearsing.Store(true)
		defer s.rehearsing.Store(false)
		defer s.registry().tools.restorer()()
		defer s.selection.restorer()()
		return use(ctx, &rehearsal{session: s, prompt: s.PromptOptions()})
	})
}

func (r *rehearsal) Interpret(ctx context.Context, text string, images []ai.Image) (*ai.UserMessage, error) {
	in := Input{Text: text, Images: images}
	if _, _, found := r.session.commandIn(in); found {
		return nil, nil
	}
	return r.session.interpret(ctx, r.session.registry(), in)
}

func (r *rehearsal) Begin(ctx context.Context, first ai.Message) *hook.BeforeRun {
	event := r.session.beforeRun(ctx, first)
	r.prompt = event.Prompt
	return event
}

var errRehearsal = errors.New("this is a rehearsal")

func (r *rehearsal) Request(ctx context.Context, encode bool, pending ...ai.Message) *backstage.Draft {
	s, draft := r.session, &backstage.Draft{CompactionDue: r.session.compactionDue()}
	loop := agent.Agent{History: new(agent.Memory), Setup: s.setup(s.withCurrentTools(r.prompt))}
	for _, message := range s.history.Messages() {
		loop.History.Append(message)
	}
	loop.Hooks.TransformContext = func(ctx context.Context, messages []ai.Message) []ai.Message {
		draft.Stored = slices.Clone(messages)
		draft.Messages, draft.ContextSteps = s.shapeContext(ctx, messages, r.prompt.Force)
		return draft.Messages
	}
	loop.Options.OnHeaders = nil
	loop.Options.OnPayload = func(ctx context.Context, payload []byte) ([]byte, error) {
		draft.Encoded = bytes.Clone(payload)
		event := &hook.ProviderRequest{Payload: draft.Encoded, Trace: s.trace()}
		s.registry().notify(ctx, event)
		draft.Payload, draft.PayloadSteps = event.Payload, event.Steps
		return nil, errRehearsal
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

func (r *rehearsal) Gate(ctx context.Context, call ai.ToolCall) (before, after []byte, refusal *agent.Result) {
	var loop agent.Agent
	loop.Hooks.BeforeToolCall = func(ctx context.Context, use *agent.ToolUse) *agent.Result {
		before = use.Arguments
		refusal = r.session.gate(ctx, use)
		after = use.Arguments
		return new(agent.ErrorResult(errRehearsal.Error()))
	}
	loop.CallTool(ctx, agentTools(r.session.registry().tools.active()), "", call, nil)
	return before, after, refusal
}

func (s *Session) trace() hook.Trace { return hook.Trace{Tracing: s.rehearsing.Load()} }
