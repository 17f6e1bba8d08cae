package command

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/config"
)

// maxContents is how many of the things in one file or folder the question of trust names.
const maxContents = 40

// AskTrust is a [harness.Frontend.AskTrust]. It saves the answer if the user wants that.
func (e Env) AskTrust(ctx context.Context, dir string, _ []string) bool {
	trusted, _ := e.decideTrust(ctx, dir)
	return trusted
}

func (e Env) trust(ctx context.Context, _ string) (Result, error) {
	space := e.Session.Workspace()
	trusted, err := e.decideTrust(ctx, space.Dir)
	switch {
	case err != nil || trusted == space.Settings.Trusted():
	case e.Session.Running():
		err = harness.ErrBusy
	default:
		err = errors.Join(space.Decide(trusted, false), e.Session.Reload(ctx))
	}
	if trusted {
		return say("This project is trusted."), err
	}
	return say("This project is not trusted."), err
}

func (e Env) decideTrust(ctx context.Context, dir string) (trusted bool, err error) {
	dir = config.MainCheckout(dir)
	parent := filepath.Dir(dir)
	chosen, err := e.ask(ctx, Question{Title: "Trust this project?", Text: shortPath(dir) + "\n\n" + whatWouldRun(dir, e.Session.Workspace().NeedsTrust()), Choices: slices.Values([]Choice{
		{"always", "Trust", "and remember"},
		{"parent", "Trust its parent", "all of " + shortPath(parent)},
		{"once", "Trust once", "until you quit"},
		{"never", "Do not trust", "and remember"},
		{"not now", "Not now", "go on without it"},
	})})
	decision := map[string]config.Decision{
		"always": {Dir: dir, Trusted: true}, "parent": {Dir: parent, Trusted: true}, "once": {Trusted: true}, "never": {Dir: dir},
	}[chosen.Value]
	if decision.Dir != "" {
		if err := config.SaveTrust(e.Session.Workspace().AgentDir, dir, decision); err != nil {
			e.UI.Tell("warning", "The decision holds for now, but was not saved: "+err.Error())
		}
	}
	return decision.Trusted, err
}

// whatWouldRun has one line for each part of a project that loads only with trust.
// The project chooses the names in it, so none of them may begin a line of its own.
func whatWouldRun(dir string, parts []config.Protected) string {
	var lines []string
	for _, protected := range parts {
		line := shortPath(strings.TrimPrefix(protected.Path, dir+string(filepath.Separator))) + " " + protected.Effect
		contents := contentsOf(protected.Path)
		if len(contents) > maxContents {
			contents = append(contents[:maxContents], fmt.Sprintf("and %d more", len(contents)-maxContents))
		}
		if len(contents) > 0 {
			line += ": " + text.OneLine(strings.Join(contents, ", "))
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return "Nothing in it needs trust at present."
	}
	return strings.Join(lines, "\n")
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
