package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/ext/host"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/install"
	"github.com/tau/tau/internal/workspace/resource"
)

const (
	localHelp = `
  -l, --local        Use the project's .pi/settings.json instead of yours`
	trustHelp = `
  -a, --approve      Trust the project for this command
  -na, --no-approve  Ignore the project's files`

	installUsage = `Usage: tau install SOURCE... [options]

Fetches a package and adds it to the settings. A package can run any code: read it first.

  npm:@scope/name    npm:name@1.2.3
  git:host/user/repo git:git@host:user/repo@v1    https://host/user/repo
  ./folder           ./extension.ts
` + localHelp + trustHelp
	removeUsage = "Usage: tau remove SOURCE... [options]\n\nTakes a package out of the settings, and deletes its files unless it is local.\n" + localHelp + trustHelp
	listUsage   = "Usage: tau list [options]\n\nShows the packages in the settings, and where they are.\n" + trustHelp
)

func packageCommands() []command {
	return []command{
		{"install", "Add a package from npm, git or a folder", installUsage, eachSource("install", (*install.Manager).Install)},
		{"remove", "Remove a package", removeUsage, eachSource("remove", (*install.Manager).Remove)},
		{"uninstall", "", removeUsage, eachSource("uninstall", (*install.Manager).Remove)},
		{"list", "List packages", listUsage, listPackages},
		{"update", "Update packages or the model catalogue", updateUsage, runUpdate},
		{"config", "Turn extensions, skills, prompts and themes on and off", configUsage, runConfig},
	}
}

// packageArguments is the command line of a command for packages.
type packageArguments struct {
	words, options []string
	scope          config.Scope
	trust          *bool
}

// parsePackageArguments takes the options about trust, and those that are allowed.
func parsePackageArguments(name string, args []string, allowed ...string) (packageArguments, error) {
	var p packageArguments
	for i, arg := range args {
		switch {
		case arg == "--":
			p.words = append(p.words, args[i+1:]...)
			return p, nil
		case arg == "-a" || arg == "--approve" || arg == "-na" || arg == "--no-approve":
			p.trust = new(arg == "-a" || arg == "--approve")
		case (arg == "-l" || arg == "--local") && slices.Contains(allowed, "--local"):
			p.scope = config.Project
		case slices.Contains(allowed, arg):
			p.options = append(p.options, arg)
		case strings.HasPrefix(arg, "-"):
			return p, fmt.Errorf("unknown option %s; tau %s --help lists them", arg, name)
		default:
			p.words = append(p.words, arg)
		}
	}
	return p, nil
}

// manager opens the settings. No extension runs, so that a broken one can be removed.
func (p packageArguments) manager() (*install.Manager, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	m := &install.Manager{Cwd: cwd, AgentDir: config.AgentDir(), Progress: os.Stdout, Terminal: isTerminal(os.Stdin) && isTerminal(os.Stdout)}
	m.Settings = config.Open(m.AgentDir, cwd)
	trusted := p.trusts(m)
	if !trusted && p.scope == config.Project {
		return nil, fmt.Errorf("%w; read what is in %s, then pass --approve", config.ErrUntrusted, config.ProjectDir(cwd))
	}
	m.Settings.SetTrusted(trusted)
	for _, problem := range m.Settings.Problems() {
		headless.Warn(os.Stderr, problem.Error())
	}
	return m, nil
}

func (p packageArguments) trusts(m *install.Manager) bool {
	if p.trust != nil {
		return *p.trust
	}
	saved, err := config.SavedTrust(m.AgentDir, m.Cwd)
	switch policy := m.Settings.Get().DefaultProjectTrust; {
	case err != nil:
		headless.Warn(os.Stderr, err.Error())
		return false
	case saved.Dir != "":
		return saved.Trusted
	case policy == "always" || len(config.NeedsTrust(m.Cwd)) == 0 && !bringsPackages(m.Cwd):
		return true
	case policy == "ask" && p.scope != config.Project:
		headless.Warn(os.Stderr, "This project is not trusted, so its .pi folder is left out. Pass --approve to include it.")
	}
	return false
}

// bringsPackages reports whether a project has its own folders of packages, whose files npm and git would obey.
func bringsPackages(cwd string) bool {
	return slices.ContainsFunc([]string{"npm", "git"}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(config.ProjectDir(cwd), name))
		return err == nil
	})
}

func eachSource(name string, do func(*install.Manager, context.Context, string, config.Scope) error) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		p, err := parsePackageArguments(name, args, "--local")
		if err != nil {
			return err
		}
		if len(p.words) == 0 {
			return fmt.Errorf("tau %s needs a source, such as npm:NAME, git:HOST/USER/REPO or ./FOLDER", name)
		}
		m, err := p.manager()
		for i := 0; err == nil && i < len(p.words); i++ {
			err = do(m, ctx, p.words[i], p.scope)
		}
		if err == nil && name == "install" {
			compileExtensions(ctx, m)
		}
		return err
	}
}

// compileExtensions spares the next start the wait. A package that does not compile stays installed, as it does with Pi.
func compileExtensions(ctx context.Context, m *install.Manager) {
	entries, _ := resource.Find(resource.Options{Cwd: m.Cwd, AgentDir: m.AgentDir, Settings: m.Settings})
	var sources []resource.SourceInfo
	for _, entry := range entries {
		if entry.Enabled && entry.Kind == resource.Extensions {
			sources = append(sources, entry.SourceInfo)
		}
	}
	if len(sources) == 0 {
		return
	}
	fmt.Println("Compiling extensions")
	if err := host.Warm(ctx, sources, m.Settings.Get().Tau.ExtensionRuntime); err != nil {
		headless.Warn(os.Stderr, err.Error())
	}
}

func listPackages(_ context.Context, args []string) error {
	p, err := parsePackageArguments("list", args)
	if err != nil {
		return err
	}
	if len(p.words) > 0 {
		return errors.New("tau list takes no argument")
	}
	m, err := p.manager()
	if err != nil {
		return err
	}
	packages, problems := m.List()
	warnOf(problems)
	if len(packages) == 0 {
		fmt.Println("No packages. tau install --help says how to add one.")
	}
	for i, p := range packages {
		if i == 0 || packages[i-1].Scope != p.Scope {
			fmt.Println(map[string]string{resource.ScopeUser: "User", resource.ScopeProject: "Project"}[p.Scope], "packages:")
		}
		fmt.Println(describePackage(p))
	}
	return nil
}

func describePackage(p install.Package) string {
	if p.Version != "" {
		p.Source += " (" + p.Version + ")"
	}
	if p.Filtered {
		p.Source += " (filtered)"
	}
	if p.Path == "" {
		p.Path = "not installed"
	}
	return "  " + text.OneLine(p.Source) + "\n    " + text.OneLine(p.Path)
}

func warnOf(problems []resource.Diagnostic) {
	for _, problem := range problems {
		headless.Warn(os.Stderr, problem.String())
	}
}
