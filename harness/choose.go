package harness

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/session"
)

// A chooser picks the model that a session starts or goes on with.
type chooser struct {
	*Session
	warnings []string
}

// choose selects the scope, model and thinking level after extensions are loaded for a reason.
func (m *modelChoice) choose(reason string) (warnings []string, err error) {
	s := m.session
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
	if match.Model == nil {
		m.unset() // the first guess was made before the project's settings counted
	}
	c.choose(reason, match)
	return c.warnings, nil
}

// startOver gives a new session the model and level that a new process would have, if there is such a model.
func (c *chooser) startOver() bool {
	match, err := c.pick("startup")
	if err != nil || match.Model == nil || !c.models.usable(match.Model.Provider) {
		c.warnings = nil // the session keeps its model
		return false
	}
	c.choose("startup", match)
	return true
}

// choose selects a model with the thinking level to go on with. A reload keeps the current level.
func (c *chooser) choose(reason string, match catalog.Match) {
	if reason == "reload" {
		c.models.set(match.Model, "", false)
		return
	}
	stored := c.Store().Context()
	var named, ofModel, fallback ai.ThinkingLevel
	if reason == "startup" {
		named, fallback = cmp.Or(c.options.Thinking, match.Thinking), c.settings().DefaultThinkingLevel
		if match.Model != nil {
			ofModel = c.settings().ModelThinkingLevels[match.Model.Ref()]
		}
	}
	asked := named != "" || ofModel != "" ||
		match.Model != nil && stored.ThinkingLevel != "" && stored.Model == session.ModelChange{Provider: match.Model.Provider, ModelID: match.Model.ID}
	c.models.set(match.Model, cmp.Or(named, stored.ThinkingLevel, ofModel, fallback), asked)
}

func (c *chooser) chooseScope() {
	patterns := c.options.Scope
	if len(patterns) == 0 {
		patterns = c.settings().EnabledModels
	}
	var scope []catalog.Match
	if len(patterns) > 0 {
		usable := c.workspace().Auth.Has
		if c.options.APIKey != "" {
			usable = nil
		}
		scope, c.warnings = c.workspace().Catalog.Scope(patterns, usable)
	}
	c.SetScope(scope)
}

func (c *chooser) pick(reason string) (catalog.Match, error) {
	current := c.Model()
	if reason == "startup" && c.options.FixedModel == nil && c.options.Model != "" {
		return c.workspace().Catalog.Resolve("", c.options.Model, c.models.usable)
	}
	if fixed := c.options.FixedModel; fixed != nil && (reason == "startup" || current == fixed) {
		return catalog.Match{Model: fixed}, nil
	}
	if saved := c.Store().Context().Model; (reason != "reload" || current == nil) && saved.ModelID != "" {
		return c.insistOn(c.find(saved.Provider, saved.ModelID), "The session's model", saved.Provider, saved.ModelID), nil
	}
	if reason != "startup" && current != nil {
		return catalog.Match{Model: c.models.redescribed(current)}, nil
	}
	return c.byDefault(), nil
}

func (c *chooser) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// find returns the model that a file names by its provider, its id or both. It has none if that is unknown.
func (c *chooser) find(provider, id string) catalog.Match {
	models := c.workspace().Catalog
	switch {
	case provider == "":
		match, _ := models.Resolve("", id, c.models.usable) // callers warn of a failure
		return match
	case id == "":
		return catalog.Match{Model: models.Default(func(other string) bool { return strings.EqualFold(other, provider) })}
	}
	return catalog.Match{Model: models.FindOrAssume(provider, id)}
}

func (c *chooser) byDefault() catalog.Match {
	settings, scope := c.settings(), c.Scope()
	if settings.DefaultModel == "" && len(scope) > 0 {
		at := slices.IndexFunc(scope, func(m catalog.Match) bool { return strings.EqualFold(m.Model.Provider, settings.DefaultProvider) })
		if at >= 0 || settings.DefaultProvider == "" || len(c.options.Scope) > 0 {
			return scope[max(at, 0)]
		}
	}
	if settings.DefaultModel == "" && settings.DefaultProvider == "" {
		if len(c.options.Scope) > 0 || len(settings.EnabledModels) > 0 {
			return catalog.Match{} // none of the models that the user named is usable, of which chooseScope has warned
		}
		// A sign-in that its vendor is expected to refuse comes after every credential that should work.
		space := c.workspace()
		if model := space.Catalog.Default(func(provider string) bool { return space.Auth.Status(provider).Ready }); model != nil {
			return catalog.Match{Model: model}
		}
		return catalog.Match{Model: space.Catalog.Default(c.models.usable)}
	}
	match := c.find(settings.DefaultProvider, settings.DefaultModel)
	at := slices.IndexFunc(scope, func(m catalog.Match) bool { return sameModel(m.Model, match.Model) })
	switch {
	case at >= 0:
		return scope[at]
	case len(scope) > 0 && len(c.options.Scope) > 0: // the command line outranks the settings
		return scope[0]
	}
	return c.insistOn(match, "The default model", settings.DefaultProvider, settings.DefaultModel)
}

// insistOn returns the model that the user chose, and warns if it cannot be used. It puts no other
// model in its place, since the conversation would then go to a vendor that they did not choose for it.
func (c *chooser) insistOn(match catalog.Match, role, provider, id string) catalog.Match {
	if match.Model != nil && c.models.usable(match.Model.Provider) {
		return match
	}
	c.warn("%s, %s, is unknown or has no credentials. Use /login, or choose another with /model or --model.", role, path.Join(provider, id))
	if c.options.APIKey == "" && c.workspace().Catalog.Default(c.models.usable) == nil {
		return catalog.Match{} // nothing works yet, which front ends answer with their sign-in
	}
	if match.Model == nil && provider != "" && id != "" {
		// The session opens, so that the user can choose. Requests fail until then, or until the provider appears.
		match.Model = &ai.Model{Provider: provider, ID: id, Name: id, Input: []string{"text"}}
	}
	return match
}
