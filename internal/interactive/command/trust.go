package command

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/picker"
	"github.com/tau/tau/internal/jsonfile"
)

// AskTrust asks whether to load what the project in dir supplies, and saves the answer if the user wants that.
func (e *Env) AskTrust(ctx context.Context, dir string, _ []string) bool {
	decision, _ := e.decideTrust(ctx, dir)
	return decision.Trusted
}

func (e *Env) trust(ctx context.Context, _ string) error {
	space := backstage.Workspace(e.Session)
	decision, ok := e.decideTrust(ctx, space.Dir)
	if !ok {
		return nil
	}
	if decision.Trusted != space.Settings.Trusted() {
		if e.Session.Running() {
			return harness.ErrBusy
		}
		if err := errors.Join(space.Decide(decision.Trusted, false), e.Session.Reload(ctx)); err != nil {
			return err
		}
	}
	if decision.Trusted {
		e.say("This project is trusted.")
	} else {
		e.say("This project is not trusted.")
	}
	return nil
}

func (e *Env) decideTrust(ctx context.Context, dir string) (config.Decision, bool) {
	var supplies []picker.Supply
	for _, protected := range config.NeedsTrust(dir) {
		supplies = append(supplies, picker.Supply{Protected: protected, Contents: contentsOf(protected.Path)})
	}
	decision, ok := dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[config.Decision]) dialog.Dialog {
		return picker.Trust(e.Look, dir, supplies, done)
	})
	if decision.Dir == "" {
		return decision, ok
	}
	if err := config.SaveTrust(backstage.Workspace(e.Session).AgentDir, dir, decision); err != nil {
		e.post(func() { e.Transcript.Warn("The decision holds for now, but was not saved: " + err.Error()) })
	}
	return decision, ok
}

// contentsOf names what a protected folder holds, or what a protected file would run.
func contentsOf(path string) (names []string) {
	if entries, err := os.ReadDir(path); err == nil {
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	if filepath.Ext(path) != ".json" {
		return nil
	}
	var file struct {
		Packages           []config.Package `json:"packages"`
		Extensions         []string         `json:"extensions"`
		NPMCommand         []string         `json:"npmCommand"`
		ShellPath          string           `json:"shellPath"`
		ShellCommandPrefix string           `json:"shellCommandPrefix"`
		ExternalEditor     string           `json:"externalEditor"`
		Servers            map[string]struct {
			Command string   `json:"command"`
			Args    []string `json:"args"`
			URL     string   `json:"url"`
		} `json:"mcpServers"`
	}
	if jsonfile.Read(path, &file) != nil {
		names = append(names, "parts that cannot be read")
	}
	for _, p := range file.Packages {
		names = append(names, p.Source)
	}
	for _, name := range slices.Sorted(maps.Keys(file.Servers)) {
		server := file.Servers[name]
		names = append(names, strings.Join(append([]string{server.Command + server.URL}, server.Args...), " "))
	}
	names = append(names, file.ShellPath, file.ShellCommandPrefix, file.ExternalEditor, strings.Join(file.NPMCommand, " "))
	return slices.DeleteFunc(append(names, file.Extensions...), func(name string) bool { return name == "" })
}
