package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/harness/hook"
)

// modelChoice changes the selection, and tells the store, the user and extensions of each change.
type modelChoice struct {
	selection
	session *Session
}

// Model returns the selected model, or nil if none is available.
func (s *Session) Model() *ai.Model {
	model, _ := s.models.get()
	return model
}

// Thinking returns the thinking level, within what the model supports.
func (s *Session) Thinking() ai.ThinkingLevel {
	_, level := s.models.get()
	return level
}

// Models returns the models whose providers have credentials.
func (s *Session) Models() []*ai.Model { return s.workspace().Auth.Available() }

// Scope returns the models to cycle through. If it is empty, that is all of [Session.Models].
func (s *Session) Scope() []catalog.Match {
	s.models.mu.Lock()
	defer s.models.mu.Unlock()
	return s.models.scope
}

// SetScope sets the models to cycle through, for this process.
func (s *Session) SetScope(scope []catalog.Match) {
	s.models.mu.Lock()
	defer s.models.mu.Unlock()
	s.models.scope = scope
}

// SetModel selects a model from the next request on. It leaves the user's default as it is.
func (s *Session) SetModel(ctx context.Context, model *ai.Model) error {
	if !s.models.usable(model.Provider) {
		return fmt.Errorf("there are no credentials for %s; use /login", model.Provider)
	}
	s.models.change(ctx, model, s.settings().ModelThinkingLevels[model.Ref()], "set")
	return nil
}

// CycleModel selects the model that is step places further in the scope. It
// reports false if there is no other.
func (s *Session) CycleModel(ctx context.Context, step int) bool {
	choices := s.Scope()
	if len(choices) == 0 {
		for _, model := range s.Models() {
			choices = append(choices, catalog.Match{Model: model})
		}
	}
	current := s.Model()
	at := slices.IndexFunc(choices, func(m catalog.Match) bool { return sameModel(m.Model, current) })
	if len(choices) == 0 || len(choices) == 1 && at == 0 {
		return false
	}
	next := choices[((at+step)%len(choices)+len(choices))%len(choices)]
	s.models.change(ctx, next.Model, cmp.Or(next.Thinking, s.settings().ModelThinkingLevels[next.Model.Ref()]), "cycle")
	return true
}

// SetThinking selects a thinking level, or the nearest one that the model supports.
func (s *Session) SetThinking(ctx context.Context, level ai.ThinkingLevel) error {
	if !level.Valid() {
		return fmt.Errorf("%q is no thinking level; they are %v", level, ai.ThinkingLevels())
	}
	s.models.change(ctx, nil, level, "")
	return nil
}

// CycleThinking selects the model's next thinking level. It reports false if the model has only one.
func (s *Session) CycleThinking(ctx context.Context) bool {
	model, level := s.models.get()
	if model == nil || len(model.ThinkingLevels()) < 2 {
		return false
	}
	levels := model.ThinkingLevels()
	s.models.change(ctx, nil, levels[(slices.Index(levels, level)+1)%len(levels)], "")
	return true
}

func (m *modelChoice) change(ctx context.Context, model *ai.Model, level ai.ThinkingLevel, source string) {
	s := m.session
	oldModel, oldLevel := m.get()
	publish := s.bus.publish
	if IsDryRun(ctx) {
		publish = func(Event) {}
		m.try(m.learned(ctx, model), level, level != "")
	} else {
		m.set(m.learned(ctx, model), level, level != "")
		m.record(s.history)
		if notice, due := m.guessNotice(); due {
			s.Warn(notice)
		}
	}
	if model, level = m.get(); level != oldLevel {
		publish(&ThinkingChange{Level: level})
		s.registry().notify(ctx, &hook.ThinkingSelect{Level: level, Previous: oldLevel})
	}
	if model != oldModel {
		publish(&ModelChange{Model: model})
	}
	if model != nil && !sameModel(model, oldModel) {
		s.registry().notify(ctx, &hook.ModelSelect{Model: model, Previous: oldModel, Source: source})
	}
}

func sameModel(a, b *ai.Model) bool {
	return a != nil && b != nil && a.Provider == b.Provider && a.ID == b.ID
}

func (m *modelChoice) usable(provider string) bool {
	return m.session.options.Provider != nil || m.session.workspace().Auth.Has(provider)
}

func (s *Session) checkModel() error {
	if s.Model() == nil {
		return ErrNoModel
	}
	return nil
}

// RegisterProvider adds a provider of models, or changes one, at once. If stream
// is not nil, it serves the provider's models in place of the built-in protocols.
func (a *API) RegisterProvider(id string, definition catalog.Definition, stream ai.Provider) error {
	defer a.session.models.refresh()
	return a.session.workspace().AddProvider(id, definition, stream)
}

// UnregisterProvider undoes [API.RegisterProvider].
func (a *API) UnregisterProvider(id string) {
	a.session.workspace().RemoveProvider(id)
	a.session.models.refresh()
}

// refresh takes up a change in the selected model's definition.
func (m *modelChoice) refresh() {
	if model := m.session.Model(); model != nil && model != m.session.options.FixedModel {
		m.update(m.redescribed(model))
	}
}

// redescribed returns a model as the catalogue has it now, or as it is if the catalogue has lost it.
func (m *modelChoice) redescribed(model *ai.Model) *ai.Model {
	find := m.session.workspace().Catalog.Find
	if model.Guessed.Any() {
		find = m.session.workspace().Catalog.FindOrAssume
	}
	return cmp.Or(find(model.Provider, model.ID), model)
}
