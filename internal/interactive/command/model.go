package command

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/picker"
	"github.com/tau/tau/internal/jsonfile"
)

func (e *Env) modelList(query string) picker.ModelList {
	list := picker.ModelList{All: e.Session.Models(), Current: e.Session.Model(), Query: query}
	for _, match := range e.Session.Scope() {
		list.Scoped = append(list.Scoped, match.Model)
	}
	return list
}

func (e *Env) model(ctx context.Context, query string) error {
	list := e.modelList(query)
	named := slices.DeleteFunc(slices.Clone(list.All), func(m *ai.Model) bool {
		return !strings.EqualFold(m.Ref(), query) && !strings.EqualFold(m.ID, query)
	})
	if len(named) == 1 {
		return e.useModel(ctx, named[0], false)
	}
	choice, ok := dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[picker.Choice[*ai.Model]]) dialog.Dialog {
		return picker.Models(e.Look, list, done)
	})
	if !ok {
		return nil
	}
	return e.useModel(ctx, choice.Value, choice.AsDefault)
}

func (e *Env) useModel(ctx context.Context, model *ai.Model, asDefault bool) error {
	if err := e.Session.SetModel(ctx, model); err != nil {
		return err
	}
	if !asDefault {
		e.say("Model: %s", model.Ref())
		return nil
	}
	err := backstage.Workspace(e.Session).Settings.Update(config.User, func(doc *jsonfile.Doc) error {
		return errors.Join(doc.Set([]string{"defaultProvider"}, model.Provider), doc.Set([]string{"defaultModel"}, model.ID))
	})
	if err == nil {
		e.say("Model: %s, now the default", model.Ref())
	}
	return err
}

func modelNames(s *harness.Session) (names []harness.Completion) {
	for _, m := range s.Models() {
		names = append(names, harness.Completion{Value: m.Ref(), Label: m.ID, Description: m.Provider})
	}
	return names
}

// CycleModel selects the model that is step places further in the cycle.
func (e *Env) CycleModel(ctx context.Context, step int) {
	if e.Session.CycleModel(ctx, step) {
		e.say("Model: %s", e.Session.Model().Ref())
	} else {
		e.say("There is no other model to cycle to.")
	}
}

// CycleThinking selects the next thinking level. The footer and the editor's rule show it.
func (e *Env) CycleThinking(ctx context.Context) {
	if !e.Session.CycleThinking(ctx) {
		e.say("This model has no thinking levels.")
	}
}

func (e *Env) thinking(ctx context.Context, level string) error {
	model := e.Session.Model()
	if model == nil {
		return harness.ErrNoModel
	}
	choice := picker.Choice[ai.ThinkingLevel]{Value: ai.ThinkingLevel(strings.ToLower(level))}
	if level == "" {
		var ok bool
		choice, ok = dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[picker.Choice[ai.ThinkingLevel]]) dialog.Dialog {
			return picker.Thinking(e.Look, model.ThinkingLevels(), e.Session.Thinking(), done)
		})
		if !ok {
			return nil
		}
	}
	if err := e.Session.SetThinking(ctx, choice.Value); err != nil {
		return err
	}
	if !choice.AsDefault {
		e.say("Thinking level: %s", e.Session.Thinking())
		return nil
	}
	err := backstage.Workspace(e.Session).Settings.Set(config.User, "defaultThinkingLevel", choice.Value)
	if err == nil {
		e.say("Thinking level: %s, now the default", choice.Value)
	}
	return err
}

func thinkingLevels(s *harness.Session) (levels []harness.Completion) {
	if model := s.Model(); model != nil {
		for _, level := range model.ThinkingLevels() {
			levels = append(levels, harness.Completion{Value: string(level), Label: string(level)})
		}
	}
	return levels
}

func (e *Env) scopedModels(ctx context.Context, _ string) error {
	list := e.modelList("")
	choice, ok := dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[picker.Choice[[]*ai.Model]]) dialog.Dialog {
		return picker.Scope(e.Look, list, done)
	})
	if !ok {
		return nil
	}
	levels := map[string]ai.ThinkingLevel{}
	for _, match := range e.Session.Scope() {
		levels[match.Model.Ref()] = match.Thinking
	}
	var scope []catalog.Match
	var patterns []string
	for _, m := range choice.Value {
		scope = append(scope, catalog.Match{Model: m, Thinking: levels[m.Ref()]})
		patterns = append(patterns, strings.TrimSuffix(m.Ref()+":"+string(levels[m.Ref()]), ":"))
	}
	e.Session.SetScope(scope)
	if !choice.AsDefault {
		return nil
	}
	var setting any // nil removes it
	if patterns != nil {
		setting = patterns
	}
	err := backstage.Workspace(e.Session).Settings.Set(config.User, "enabledModels", setting)
	if err == nil {
		e.say("Saved the models to cycle through.")
	}
	return err
}
