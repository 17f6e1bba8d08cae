package harness

import (
	"context"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/harness/prompt"
)

// Stream makes the session an [ai.Provider] for any of its models. It fills in
// credentials and the user's network settings. It stores nothing, and fires no hooks.
// What it spends counts towards [Options.MaxCost].
func (s *Session) Stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	return s.Metered(ai.ProviderFunc(s.stream)).Stream(ctx, req)
}

// Metered returns a provider that is bound by [Options.MaxCost]. Without that limit, it returns the one given.
func (s *Session) Metered(provider ai.Provider) ai.Provider { return s.budget.Meter(provider) }

// stream is for the session's own requests, whose cost counts when it is stored.
func (s *Session) stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	provider := s.options.Provider
	if provider == nil {
		provider = s.workspace()
	}
	return func(yield func(ai.Event) bool) {
		for event := range provider.Stream(ctx, req) {
			if event.Type == ai.EventError {
				s.models.adoptWindow(req.Model, event.Message.Failure)
			}
			if !yield(event) {
				return
			}
		}
	}
}

// setup returns what the next turn sends besides the conversation.
func (p *prompter) setup(ctx context.Context, options *prompt.Options) agent.Setup {
	s := p.session
	declared, options := p.present(ctx, options)
	settings := s.settings()
	s.loop.Steering.SetAllAtOnce(settings.SteeringMode == "all")
	s.loop.FollowUps.SetAllAtOnce(settings.FollowUpMode == "all")
	setup := agent.Setup{
		Model:   s.Model(),
		Options: ai.Options{Thinking: s.Thinking(), SessionID: s.Store().Header().ID},
		Prompt:  options.Sections(),
		Tools:   agentTools(declared),
	}
	s.registry().hookRequest(&setup.Options, setup.Model)
	return setup
}

// hookRequest sets only the callbacks that an extension listens to.
func (r *registry) hookRequest(options *ai.Options, model *ai.Model) {
	if r.wants((*hook.ProviderHeaders)(nil)) {
		options.OnHeaders = r.editHeaders
	}
	if r.wants((*hook.ProviderRequest)(nil)) {
		options.OnPayload = func(ctx context.Context, payload []byte) ([]byte, error) {
			event := &hook.ProviderRequest{Payload: payload}
			r.notify(ctx, event)
			return event.Payload, nil
		}
	}
	if r.wants((*hook.ProviderResponse)(nil)) {
		options.OnResponse = func(ctx context.Context, status int, header http.Header) {
			r.notify(ctx, &hook.ProviderResponse{Status: status, Headers: flatten(header)})
		}
	}
	if r.wants((*hook.ProviderStreamEvent)(nil)) {
		options.OnStreamData = func(ctx context.Context, data []byte) {
			r.notify(ctx, &hook.ProviderStreamEvent{Provider: model.Provider, API: model.API, Model: model.ID, Data: data})
		}
	}
}

func (r *registry) editHeaders(ctx context.Context, header http.Header) error {
	before := flatten(header)
	event := &hook.ProviderHeaders{Headers: flatten(header)}
	r.notify(ctx, event)
	for name := range before {
		if event.Headers[name] == "" {
			header.Del(name)
		}
	}
	for name, value := range event.Headers {
		if value == "" {
			header.Del(name)
		} else if value != before[name] {
			header.Set(name, value)
		}
	}
	return nil
}

func flatten(header http.Header) map[string]string {
	flat := make(map[string]string, len(header))
	for name, values := range header {
		flat[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return flat
}

// shapeContext returns the messages to send for a history and, in a dry run, who changed them.
func (p *prompter) shapeContext(ctx context.Context, messages []ai.Message, forcedPrompt *string) ([]ai.Message, []hook.Step) {
	registry, trace := p.session.registry(), traceOf(ctx)
	if registry.wants((*hook.Context)(nil)) {
		conversation := withoutSystem(messages)
		event := &hook.Context{Messages: slices.Clone(conversation), Trace: trace}
		if registry.notify(ctx, event); !slices.Equal(conversation, event.Messages) {
			messages = append([]ai.Message{ai.CurrentSystem(messages)}, event.Messages...)
		}
		trace = event.Trace
	}
	if registry.wants((*hook.ContextWithSystem)(nil)) {
		event := &hook.ContextWithSystem{Messages: slices.Clone(messages), Trace: traceOf(ctx)}
		registry.notify(ctx, event)
		messages, trace.Steps = event.Messages, append(trace.Steps, event.Steps...)
	}
	if forcedPrompt != nil {
		head := ai.CurrentSystem(messages)
		head.Content, head.Sections = *forcedPrompt, nil
		messages = append([]ai.Message{head}, withoutSystem(messages)...)
	}
	return messages, trace.Steps
}

func withoutSystem(messages []ai.Message) []ai.Message {
	return slices.DeleteFunc(slices.Clone(messages), func(m ai.Message) bool { return m.Role() == "system" })
}
