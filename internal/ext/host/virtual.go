package host

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/ai/provider/bedrock"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/workspace"
)

// A virtualModel is listed like a model, and has an extension pick a real one for each request.
type virtualModel struct {
	Provider       string             `json:"provider"`
	ID             string             `json:"id"`
	Name           string             `json:"name"`
	ThinkingLevels []ai.ThinkingLevel `json:"thinkingLevels"`
	ContextWindow  int                `json:"contextWindow"`
	MaxTokens      int                `json:"maxTokens"`
	Input          []string           `json:"input"`
	Object         string             `json:"object"` // has the method "route"

	link   *link
	failed atomic.Pointer[ai.AssistantMessage] // the last reply, if it was an error
}

func (s *providerState) without(id string) []*virtualModel {
	return slices.DeleteFunc(slices.Clone(s.virtual), func(m *virtualModel) bool { return m.ID == id })
}

// installVirtual lists a provider's virtual models after its real ones.
func installVirtual(api *harness.API, space *workspace.Workspace, id string, state *providerState) error {
	if len(state.virtual) == 0 {
		return nil
	}
	var definition catalog.Definition
	for _, model := range space.Catalog.Models(id) {
		definition.Models = append(definition.Models, *model)
	}
	if definition.Models == nil {
		definition.APIKey = "none" // a provider of virtual models alone is always available
	}
	for _, model := range state.virtual {
		definition.Models = append(definition.Models, model.listing())
	}
	wire := state.stream
	if wire == nil {
		wire = workspace.Protocols(space.Env, bedrock.Protocol())
	}
	return api.RegisterProvider(id, definition, ai.ProviderFunc(func(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
		if i := slices.IndexFunc(state.virtual, func(m *virtualModel) bool { return m.ID == req.Model.ID }); i >= 0 {
			return state.virtual[i].stream(ctx, api.Session(), req)
		}
		return wire.Stream(ctx, req)
	}))
}

func (m *virtualModel) listing() ai.Model {
	model := ai.Model{
		ID: m.ID, Name: m.Name, API: ai.VirtualAPI, BaseURL: "http://virtual.invalid", Input: m.Input,
		ContextWindow: m.ContextWindow, MaxTokens: m.MaxTokens, ThinkingLevelMap: map[ai.ThinkingLevel]*string{},
	}
	if model.Input == nil {
		model.Input = []string{"text", "image"}
	}
	for _, level := range ai.ThinkingLevels() {
		if model.ThinkingLevelMap[level] = nil; slices.Contains(m.ThinkingLevels, level) {
			model.ThinkingLevelMap[level] = new(string(level))
			model.Reasoning = model.Reasoning || level != ai.ThinkingOff
		}
	}
	return model
}

func (m *virtualModel) stream(ctx context.Context, session *harness.Session, req *ai.Request) iter.Seq[ai.Event] {
	return func(yield func(ai.Event) bool) {
		routed, err := m.route(ctx, session, req)
		if err != nil {
			reply := piapi.NewReply(req.Model)
			_ = yield(ai.Event{Type: ai.EventStart, Message: reply}) && yield(piapi.Fail(reply, err))
			return
		}
		for event := range session.Stream(ctx, routed) {
			if event.Type == ai.EventError && event.Message.StopReason == ai.StopError {
				m.failed.Store(event.Message)
			}
			if !yield(event) {
				return
			}
		}
	}
}

func (m *virtualModel) route(ctx context.Context, session *harness.Session, req *ai.Request) (*ai.Request, error) {
	var choice scopedModel
	err := m.link.call(ctx, m.Object+".route", map[string]any{
		"model": req.Model, "thinkingLevel": req.Thinking, "messages": req.Messages, "failed": m.failed.Swap(nil),
		// The loop's requests are the ones that continue the stored conversation.
		"direct": !session.Running() || session.Compacting() || req.SessionID != session.Store().Header().ID,
	}, &choice)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s could not choose a model: %w", req.Model.Ref(), m.link.locate(err))
	case choice.Model == nil || choice.Model.API == ai.VirtualAPI:
		return nil, errors.New(req.Model.Ref() + " must choose a real model")
	}
	routed := *req
	routed.Model, routed.Thinking = choice.Model, choice.Model.ClampThinking(choice.Thinking)
	routed.APIKey, routed.Headers, routed.Env = "", nil, nil // they were the virtual model's provider's
	return &routed, nil
}
