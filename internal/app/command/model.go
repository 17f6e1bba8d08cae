package command

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/workspace/config"
)

// model takes a pattern as --model does. One that fits several models narrows the question.
func (e Env) model(ctx context.Context, pattern string) (Result, error) {
	offered := modelNames(e.Session)
	if pattern != "" {
		match, err := e.resolve(pattern)
		if err == nil {
			return e.useModel(ctx, match, false)
		}
		offered = slices.DeleteFunc(offered, func(c harness.Completion) bool {
			return !strings.Contains(strings.ToLower(c.Value), strings.ToLower(pattern))
		})
		if len(offered) == 0 {
			return Result{}, err
		}
	}
	chosen, err := e.ask(ctx, Question{Title: "Model", Topic: TopicModel, Start: pattern, Choices: choices(offered, completed)})
	if err != nil {
		return Result{}, err
	}
	match, err := e.resolve(chosen.Value)
	if err != nil {
		return Result{}, err
	}
	return e.useModel(ctx, match, chosen.AsDefault)
}

func (e Env) resolve(pattern string) (catalog.Match, error) {
	space := e.Session.Workspace()
	return space.Catalog.Resolve("", pattern, space.Auth.Has)
}

func (e Env) useModel(ctx context.Context, match catalog.Match, asDefault bool) (Result, error) {
	model := match.Model
	err := e.Session.SetModel(ctx, model)
	if err == nil && match.Thinking != "" {
		err = e.Session.SetThinking(ctx, match.Thinking)
	}
	if err != nil || !asDefault {
		return say("Model: %s", model.Ref()), err
	}
	return say("Model: %s, now the default%s", model.Ref(), e.overruled("defaultModel")), e.Session.Workspace().Settings.Update(config.User, func(doc *jsonfile.Doc) error {
		return errors.Join(doc.Set([]string{"defaultProvider"}, model.Provider), doc.Set([]string{"defaultModel"}, model.ID))
	})
}

// overruled returns the end of a sentence about a default, if the project sets its own.
func (e Env) overruled(setting string) string {
	if e.Session.Workspace().Settings.Raw(setting, config.Project) == nil {
		return ""
	}
	return " in other projects. This one sets its own in .pi/settings.json."
}

func modelNames(s *app.Session) (names []harness.Completion) {
	for _, m := range s.Models() {
		names = append(names, harness.Completion{Value: m.Ref(), Label: m.ID, Description: m.Provider})
	}
	return names
}

func (e Env) thinking(ctx context.Context, level string) (Result, error) {
	if level == "" && e.Session.Model() == nil {
		return Result{}, harness.ErrNoModel
	}
	chosen, err := e.given(ctx, strings.ToLower(level), Question{Title: "Thinking level", Topic: TopicThinking, Choices: choices(thinkingLevels(e.Session), completed)})
	if err == nil {
		err = e.Session.SetThinking(ctx, ai.ThinkingLevel(chosen.Value))
	}
	if err != nil || !chosen.AsDefault {
		return say("Thinking level: %s", e.Session.Thinking()), err
	}
	return say("Thinking level: %s, now the default%s", chosen.Value, e.overruled("defaultThinkingLevel")), e.Session.Workspace().Settings.Set(config.User, "defaultThinkingLevel", chosen.Value)
}

func thinkingLevels(s *app.Session) (levels []harness.Completion) {
	if model := s.Model(); model != nil {
		for _, level := range model.ThinkingLevels() {
			levels = append(levels, harness.Completion{Value: string(level), Label: string(level)})
		}
	}
	return levels
}

func (e Env) scopedModels(ctx context.Context, _ string) (Result, error) {
	levels := map[string]ai.ThinkingLevel{}
	for _, match := range e.Session.Scope() {
		levels[match.Model.Ref()] = match.Thinking
	}
	chosen, err := e.ask(ctx, Question{Title: "Models to cycle through", Text: "Put commas between them. None stands for all.", Topic: TopicScope})
	if err != nil {
		return Result{}, err
	}
	var scope []catalog.Match
	var patterns []string
	for _, pattern := range strings.FieldsFunc(chosen.Value, func(r rune) bool { return r == ',' }) {
		match, err := e.resolve(pattern)
		if err != nil {
			return Result{}, err
		}
		match.Thinking = cmp.Or(match.Thinking, levels[match.Model.Ref()])
		scope, patterns = append(scope, match), append(patterns, strings.TrimSuffix(match.Model.Ref()+":"+string(match.Thinking), ":"))
	}
	if e.Session.SetScope(scope); !chosen.AsDefault {
		return Result{}, nil
	}
	var setting any // Nil removes the setting.
	if patterns != nil {
		setting = patterns
	}
	return say("Saved the models to cycle through."), e.Session.Workspace().Settings.Set(config.User, "enabledModels", setting)
}
