package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tau/tau/internal/front/terminal/configscreen"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/install"
	"github.com/tau/tau/internal/workspace/resource"
)

const configUsage = `Usage: tau config [options]
       tau config list [options]
       tau config enable|disable NAME... [options]

Turns extensions, skills, prompts and themes on and off, the bundled extensions too.
Without a subcommand it opens a list to choose from. NAME is a name or a path from "tau config list".
` + localHelp + trustHelp

func runConfig(ctx context.Context, args []string) error {
	p, err := parsePackageArguments("config", args, "--local")
	if err != nil {
		return err
	}
	m, err := p.manager()
	if err != nil {
		return err
	}
	switches := install.Switches{Manager: m, Builtins: workspace.Builtins()}
	switch action := strings.Join(p.words[:min(len(p.words), 1)], ""); {
	case action == "" && isTerminal(os.Stdin) && isTerminal(os.Stdout):
		return configscreen.Run(ctx, term.New(os.Stdin, os.Stdout), switches, p.scope)
	case action == "" || action == "list":
		entries, problems := switches.List(p.scope)
		warnOf(problems)
		for _, entry := range entries {
			fmt.Printf("%-3s  %-10s  %-24s  %s\n", configscreen.State(entry.Enabled), entry.Kind, text.OneLine(entry.Name()), text.OneLine(entry.Path))
		}
		return nil
	case (action == "enable" || action == "disable") && len(p.words) > 1:
		for _, name := range p.words[1:] {
			err = errors.Join(err, switchByName(switches, p.scope, name, action == "enable"))
		}
		return err
	}
	return errors.New("use tau config, tau config list, or tau config enable|disable NAME")
}

func switchByName(switches install.Switches, scope config.Scope, name string, enabled bool) error {
	entries, _ := switches.List(scope)
	entries = slices.DeleteFunc(entries, func(entry resource.Entry) bool {
		return entry.Name() != name && entry.Path != name && entry.Path != config.ResolvePath(switches.Cwd, name)
	})
	switch len(entries) {
	case 0:
		return fmt.Errorf("nothing is named %s; tau config list shows the names, and the project's with --local", name)
	case 1:
		err := switches.Set(entries[0], scope, enabled)
		if err == nil {
			fmt.Println(text.OneLine(entries[0].Path), "is", configscreen.State(enabled))
		}
		return err
	}
	return fmt.Errorf("%s could be %s or %s; give the path", name, entries[0].Path, entries[1].Path)
}
