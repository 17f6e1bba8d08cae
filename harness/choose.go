package harness

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/session"
)

// A chooser picks the model that a session starts or goes on with.
type chooser struct {
	*Session
	warnings []string
}

// chooseModel selects the scope, model and thinking level after extensions are loaded for a reason.
func (s *Session) chooseModel(reason string) (warnings []string, err error) {
	c := &chooser{Session: s}
	if reason == "startup" || reason == "reload" {
		c.chooseScope()
	}
	if reason == "new" && len(s.history.Messages()) == 0 && c.startOver() {
		return c.warnings, nil
	}
	match, err := c.pick(reason)
	if err != nil {
		return c.warnings, err
	}
	if match.Model != nil && s.options.APIKey != "" && reason == "startup" {
		s.workspace().Auth.SetRuntimeKey(match.Model.Provider, s.options.APIKey)
	}
	s.selection.set(match.Model, c.level(reason, match))
	return c.warnings, nil
}

// startOver gives a new session the model and level that a new process would have, if there is such a model.
func (c *chooser) startOver() bool {
	match, err := c.pick("startup")
	if err != nil || match.Model == nil {
		return false
	}
	c.selection.set(match.Model, c.level("startup", match))
	return true
}

// level returns the thinking level to go on with, or "" for the current one.
func (c *chooser) level(reason string, match catalog.Match) ai.ThinkingLevel {
	stored := c.Store().Context().ThinkingLevel
	switch {
	case reason == "reload":
		return ""
	case reason != "startup":
		return stored
	case match.Model != nil:
		stored = cmp.Or(stored, c.settings().ModelThinkingLevels[match.Model.Ref()])
	}
	return cmp.Or(c.options.Thinking, match.Thinking, stored, c.settings().DefaultThinkingLevel)
}

func (c *chooser) chooseScope() {
	patterns := c.options.Scope
	if len(patterns) == 0 {
		patterns = c.settings().EnabledModels
	}
	var scope []catalog.Match
	if len(patterns) > 0 {
		models := c.Models()
		if c.options.APIKey != "" {
			models = c.workspace().Catalog.All(nil)
		}
		scope, c.warnings = catalog.Scope(patterns, models)
	}
	c.SetScope(scope)
}

func (c *chooser) pick(reason string) (catalog.Match, error) {
	space, current := c.workspace(), c.Model()
	if reason == "startup" && c.options.FixedModel == nil && c.options.Model != "" {
		return c.named()
	}
	if fixed := c.options.FixedModel; fixed != nil && (reason == "startup" || current == fixed) {
		return catalog.Match{Model: fixed}, nil
	}
	if reason != "reload" {
		if match := c.saved(c.Store().Context().Model, "The session's model"); match.Model != nil {
			return match, nil
		}
	}
	if reason != "startup" && current != nil {
		return catalog.Match{Model: cmp.Or(space.Catalog.Find(current.Provider, current.ID), current)}, nil
	}
	return c.byDefault(), nil
}

func (c *chooser) named() (catalog.Match, error) {
	match, err := c.workspace().Catalog.Resolve("", c.options.Model, c.usable)
	if match.Assumed {
		c.warnings = append(c.warnings, fmt.Sprintf("%s is not a listed model, so its limits and price are guesses.", match.Model.Ref()))
	}
	return match, err
}

// saved finds a model that a file names, or warns that it cannot be used.
func (c *chooser) saved(choice session.ModelChange, what string) catalog.Match {
	if choice.ModelID == "" {
		return catalog.Match{}
	}
	models := c.workspace().Catalog
	model := models.FindOrAssume(choice.Provider, choice.ModelID)
	if choice.Provider == "" {
		match, _ := models.Resolve("", choice.ModelID, c.usable) // the warning below covers a failure
		model = match.Model
	}
	if model == nil || !c.usable(model.Provider) {
		c.warnings = append(c.warnings, fmt.Sprintf("%s, %s/%s, is unknown or has no credentials.", what, choice.Provider, choice.ModelID))
		return catalog.Match{}
	}
	return catalog.Match{Model: model}
}

func (c *chooser) byDefault() catalog.Match {
	settings, scope := c.settings(), c.Scope()
	match := c.saved(session.ModelChange{Provider: settings.DefaultProvider, ModelID: settings.DefaultModel}, "The default model")
	if len(scope) > 0 {
		return scope[max(0, slices.IndexFunc(scope, func(m catalog.Match) bool { return sameModel(m.Model, match.Model) }))]
	}
	models := c.workspace().Catalog
	if match.Model == nil {
		match.Model = models.Default(func(provider string) bool { return provider == settings.DefaultProvider && c.usable(provider) })
	}
	if match.Model == nil {
		match.Model = models.Default(c.usable)
	}
	return match
}
