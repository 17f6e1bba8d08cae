package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/workspace/auth"
)

// Welcome is /login for a user who has no model yet.
func (e Env) Welcome(ctx context.Context) (Result, error) {
	for _, reason := range e.Session.Workspace().Auth.Unready() {
		e.UI.Tell("warning", reason)
	}
	return e.pickLogin(ctx, Question{Title: "Welcome to Tau", Text: "To begin, connect a model: with a subscription, an API key, or the address of a local server."})
}

func (e Env) login(ctx context.Context, provider string) (Result, error) {
	named := slices.DeleteFunc(e.Session.Workspace().Auth.Methods(), func(m auth.Method) bool { return !strings.EqualFold(m.Provider, provider) })
	if len(named) == 1 {
		return e.SignIn(ctx, named[0])
	}
	return e.pickLogin(ctx, Question{Title: "Log in", Text: "Use a subscription, an API key, or the address of a local server.", Start: provider})
}

// LoginValue is the answer to a question of [TopicLogin] that chooses a method.
func LoginValue(m auth.Method) string { return m.Type + " " + m.Provider }

// pickLogin offers the ways to log in until one has worked or the user closes the list.
func (e Env) pickLogin(ctx context.Context, q Question) (Result, error) {
	methods := e.Session.Workspace().Auth.Methods()
	q.Topic, q.Choices = TopicLogin, choices(methods, func(m auth.Method) Choice { return Choice{LoginValue(m), m.Name, m.Kind()} })
	for {
		chosen, err := e.ask(ctx, q)
		i := slices.IndexFunc(methods, func(m auth.Method) bool { return LoginValue(m) == chosen.Value })
		if i < 0 {
			return Result{}, err
		}
		result, err := e.SignIn(ctx, methods[i])
		if err == nil {
			return result, nil
		}
		if !errors.Is(err, harness.ErrCancelled) {
			e.UI.Tell("error", err.Error())
			q.Start = methods[i].Name // The user can try again with one key.
		}
	}
}

func providerNames(s *app.Session) (names []harness.Completion) {
	for _, provider := range s.Workspace().Catalog.Providers() {
		names = append(names, harness.Completion{Value: provider.ID, Label: provider.ID, Description: provider.Name})
	}
	return names
}

// SignIn is /login with a method that is already chosen. It goes on to one of the
// provider's models if the session needs one, and makes that the default if there is none.
func (e Env) SignIn(ctx context.Context, method auth.Method) (Result, error) {
	space := e.Session.Workspace()
	signing, ui, end := e.UI.SignIn(ctx, method.Name)
	connection, err := space.Auth.Connect(signing, method.Provider, method.Type, ui)
	interrupted := signing.Err() != nil
	switch end(); {
	case err != nil && interrupted:
		return Result{}, harness.ErrCancelled
	case err != nil:
		return Result{}, fmt.Errorf("could not log in: %w", err)
	}
	e.UI.Tell("info", "Logged in to "+connection.Name+".")
	settings := space.Settings.Get()
	if e.Session.Model() == nil && connection.Model == "" && settings.DefaultProvider == connection.Provider {
		connection.Model = settings.DefaultModel
	}
	model, err := space.Auth.ModelAfter(connection, e.Session.Model())
	if model == nil {
		return Result{}, err
	}
	return e.useModel(ctx, catalog.Match{Model: model}, settings.DefaultModel == "")
}

func (e Env) logout(ctx context.Context, provider string) (Result, error) {
	credentials := e.Session.Workspace().Auth
	saved := credentials.SavedProviders()
	if len(saved) == 0 || provider != "" && !slices.Contains(saved, provider) {
		return say("No login is saved for %s. Keys in the environment or in models.json are not Tau's to remove.", cmp.Or(provider, "any provider")), nil
	}
	chosen, err := e.given(ctx, provider, Question{Title: "Log out", Choices: choices(saved, func(id string) Choice { return Choice{Value: id, Label: id} })})
	if err == nil {
		err = credentials.Logout(ctx, chosen.Value)
	}
	if status := credentials.Status(chosen.Value); status.Ready {
		return say("Logged out of %s, which now uses %s.", chosen.Value, status.Label), err
	}
	return say("Logged out of %s.", chosen.Value), err
}
