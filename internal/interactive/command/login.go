package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/auth"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/picker"
	"github.com/tau/tau/internal/tui/text"
)

// Welcome is /login for a user who has no model yet.
func (e *Env) Welcome(ctx context.Context, _ string) error {
	for _, reason := range backstage.Workspace(e.Session).Auth.Unready() {
		e.post(func() { e.Transcript.Warn(reason) })
	}
	return e.pickLogin(ctx, "Welcome to Tau", "To begin, connect a model: with a subscription, an API key, or the address of a local server.", "")
}

func (e *Env) login(ctx context.Context, provider string) error {
	named := slices.DeleteFunc(e.signIns(), func(way picker.SignIn) bool { return !strings.EqualFold(way.Provider, provider) })
	if len(named) == 1 {
		return e.signIn(ctx, named[0])
	}
	return e.pickLogin(ctx, "Log in", "Use a subscription, an API key, or the address of a local server.", provider)
}

// pickLogin offers the ways to log in until one has worked or the user closes the list.
func (e *Env) pickLogin(ctx context.Context, title, intro, query string) error {
	for ways := e.signIns(); ; {
		way, ok := dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[picker.SignIn]) dialog.Dialog {
			return picker.Login(e.Look, dialog.Heading{Title: title, Intro: e.Look.Muted(intro)}, ways, query, done)
		})
		if !ok {
			return nil
		}
		err := e.signIn(ctx, way)
		if err == nil {
			return nil
		}
		if !errors.Is(err, harness.ErrCancelled) {
			e.post(func() { e.Transcript.Error(err.Error()) })
			query = way.Name // so that Enter tries again
		}
	}
}

func (e *Env) signIns() (ways []picker.SignIn) {
	credentials := backstage.Workspace(e.Session).Auth
	for _, method := range credentials.Methods() {
		way := picker.SignIn{Method: method, Kind: method.Kind()}
		if status := credentials.Status(method.Provider); status.Ready && status.OAuth == (method.Type == auth.TypeOAuth) {
			way.Using = cmp.Or(status.Label, "ready")
		}
		ways = append(ways, way)
	}
	return ways
}

func providerNames(s *harness.Session) (names []harness.Completion) {
	for _, provider := range backstage.Workspace(s).Catalog.Providers() {
		names = append(names, harness.Completion{Value: provider.ID, Label: provider.ID, Description: provider.Name})
	}
	return names
}

func (e *Env) signIn(ctx context.Context, way picker.SignIn) error {
	space := backstage.Workspace(e.Session)
	loginCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	ui := e.openSignIn(way.Name, cancel)
	connection, err := space.Auth.Connect(loginCtx, way.Provider, way.Type, ui)
	e.post(ui.close)
	switch {
	case err != nil && loginCtx.Err() != nil:
		return harness.ErrCancelled
	case err != nil:
		return fmt.Errorf("could not log in: %w", err)
	}
	e.post(func() { e.Transcript.Info("Logged in to " + text.OneLine(connection.Name) + ".") })
	model, err := space.Auth.ModelAfter(connection, e.Session.Model())
	if model == nil {
		return err
	}
	return e.useModel(ctx, model, space.Settings.Get().DefaultModel == "")
}

func (e *Env) logout(ctx context.Context, provider string) error {
	credentials := backstage.Workspace(e.Session).Auth
	saved := credentials.SavedProviders()
	if len(saved) == 0 {
		e.say("No login is saved. Keys in the environment or in models.json are not Tau's to remove.")
		return nil
	}
	if !slices.Contains(saved, provider) {
		var options []dialog.Option[string]
		for _, id := range saved {
			options = append(options, dialog.Option[string]{Label: id, Value: id})
		}
		var ok bool
		if provider, ok = choose(ctx, e, "Log out", "", options...); !ok {
			return nil
		}
	}
	if err := credentials.Logout(ctx, provider); err != nil {
		return err
	}
	if status := credentials.Status(provider); status.Ready {
		e.say("Logged out of %s, which now uses %s.", provider, status.Label)
	} else {
		e.say("Logged out of %s.", provider)
	}
	return nil
}
