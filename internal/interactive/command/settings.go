package command

import (
	"context"
	"fmt"

	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/look"
	"github.com/tau/tau/internal/interactive/picker"
)

func (e *Env) settings(ctx context.Context, _ string) error {
	dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[struct{}]) dialog.Dialog {
		return picker.Settings(e.Look, picker.SettingsSource{Set: e.Set, Themes: e.Themes.List(), Preview: e.Themes.Preview}, done)
	})
	return nil
}

// Set saves one of the user's settings and puts it into effect. Call it on the screen's goroutine.
func (e *Env) Set(key string, value any) error {
	store := backstage.Workspace(e.Session).Settings
	if err := store.Set(config.User, key, value); err != nil {
		return err
	}
	if err := store.Set(config.Run, key, nil); err != nil { // the user's latest word counts, not a flag
		return err
	}
	if key == "theme" {
		e.Themes.Unpin()
	}
	e.ApplySettings()
	if store.Raw(key, config.Project) != nil {
		return fmt.Errorf("saved, but here %s overrides it", look.HomePath(store.Path(config.Project)))
	}
	return nil
}

func (e *Env) reload(ctx context.Context, _ string) error {
	err := e.Session.Reload(ctx)
	if err == nil {
		e.say("Reloaded settings, keys, extensions, skills, templates, themes and context files.")
	}
	return err
}
