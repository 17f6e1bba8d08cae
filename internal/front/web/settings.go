package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/install"
	"github.com/tau/tau/internal/workspace/resource"
)

// settingsPage is made only of values that hold no secret, so no template can show one.
type settingsPage struct {
	frame
	Dialogs   *live.Dialogs
	Problems  []string
	Accounts  []account
	Methods   []auth.Method
	Providers []providerModels
	Model     string
	Thinking  ai.ThinkingLevel
	Levels    []ai.ThinkingLevel
	Packages  []install.Package
	Resources []switchable
	Trusted   bool
}

type account struct {
	ID, Name string
	auth.Status
}

type switchable struct {
	resource.Entry
	Name string
}

func (s *Server) settings(c call, p place) error {
	space, err := s.workspace(string(p))
	if err != nil {
		return err
	}
	defer space.Auth.Close()
	current := space.Settings.Get()
	page := settingsPage{
		Dialogs: &s.dialogs, Problems: space.Problems(), Methods: space.Auth.Methods(), Providers: byProvider(space.Auth.Available()),
		Model: current.DefaultProvider + "/" + current.DefaultModel, Thinking: current.DefaultThinkingLevel, Levels: ai.ThinkingLevels(),
		Trusted: space.Settings.Trusted(),
	}
	for _, provider := range space.Catalog.Providers() {
		if status := space.Auth.Status(provider.ID); status.Ready {
			page.Accounts = append(page.Accounts, account{provider.ID, cmp.Or(provider.Name, provider.ID), status})
		}
	}
	page.Packages, _ = manager(space).List() // Problems has the same faults
	for i := range page.Packages {
		page.Packages[i].Source = withoutLogin(page.Packages[i].Source)
	}
	for i := range page.Problems {
		page.Problems[i] = withoutLogin(page.Problems[i])
	}
	entries, _ := resource.Find(space.ResourceOptions())
	for _, entry := range entries {
		page.Resources = append(page.Resources, switchable{entry, resourceName(entry.Path)})
	}
	if page.frame, err = s.frame(c.ctx(), p, "Settings", "settings"); err != nil {
		return err
	}
	return c.page("settings", page)
}

var loginPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(https?://)[^/\s]*@`) })

// withoutLogin hides the name and password in addresses, where people put a token for a private repository.
func withoutLogin(text string) string { return loginPattern().ReplaceAllString(text, "$1…@") }

func resourceName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if name == "SKILL" || name == "index" {
		return filepath.Base(filepath.Dir(path))
	}
	return strings.TrimPrefix(name, resource.BuiltinPrefix)
}

// setting serves a form of the settings page, with a session of the project that never starts. Leaving the page cancels it.
func (s *Server) setting(change func(call, *app.Session) error) http.Handler {
	return s.inProject(func(c call, p place) error {
		options := s.options
		options.Dir, options.Ephemeral = string(p), true
		scratch, err := harness.New(options)
		if err != nil {
			return err
		}
		defer scratch.Close(c.ctx())
		defer s.dialogs.ClearNotices()
		if err := change(c, app.Wrap(scratch)); errors.Is(err, harness.ErrCancelled) {
			return harness.ErrCancelled
		} else if err != nil {
			return errors.New(withoutLogin(err.Error()))
		}
		s.pool.ReloadProviders(nil)
		return nil
	})
}

func (s *Server) login(c call, scratch *app.Session) error {
	kind, provider, _ := strings.Cut(c.field("method"), " ")
	_, err := command.Env{Session: scratch, UI: &s.dialogs}.SignIn(c.ctx(), auth.Method{Provider: provider, Type: kind})
	if err == nil {
		s.pool.ReloadProviders(scratch.Model())
	}
	return err
}

func logout(c call, scratch *app.Session) error {
	builtin, _ := command.Find("logout")
	_, err := builtin.Run(command.Env{Session: scratch}, c.ctx(), c.field("provider"))
	return err
}

func setDefaults(c call, scratch *app.Session) error {
	space := scratch.Workspace()
	provider, model, _ := strings.Cut(c.field("model"), "/")
	level := c.field("level")
	if level != "" && !ai.ThinkingLevel(level).Valid() {
		return fmt.Errorf("%q is not a thinking level", level)
	}
	set := func(key, value string) error {
		if value == "" {
			return space.Settings.Set(config.User, key, nil)
		}
		return space.Settings.Set(config.User, key, value)
	}
	if !c.r.Form.Has("model") {
		return set("defaultThinkingLevel", level)
	}
	return errors.Join(set("defaultProvider", provider), set("defaultModel", model))
}

func manager(space *workspace.Workspace) *install.Manager {
	return &install.Manager{Cwd: space.Dir, AgentDir: space.AgentDir, Settings: space.Settings}
}

func scopeOf(name string) config.Scope {
	if name == resource.ScopeProject {
		return config.Project
	}
	return config.User
}

func (s *Server) changePackages(c call, scratch *app.Session) error {
	space := scratch.Workspace()
	m, source, scope := manager(space), strings.TrimSpace(c.field("source")), scopeOf(c.field("scope"))
	m.Progress = installLog{&s.dialogs}
	packages, _ := m.List() // the change meets the same faults
	if i := slices.IndexFunc(packages, func(p install.Package) bool { return withoutLogin(p.Source) == source }); i >= 0 {
		source = packages[i].Source
	}
	switch c.field("do") {
	case "remove":
		return m.Remove(c.ctx(), source, scope)
	case "update":
		return m.Update(c.ctx(), source)
	case "install":
		return m.Install(c.ctx(), source, scope)
	}
	return errors.New("say what to do with the package: install, update or remove")
}

func toggleResource(c call, scratch *app.Session) error {
	space := scratch.Workspace()
	entries, _ := resource.Find(space.ResourceOptions())
	i := slices.IndexFunc(entries, func(e resource.Entry) bool { return e.Path == c.field("path") })
	if i < 0 {
		return errors.New("that resource is gone")
	}
	switches := install.Switches{Manager: manager(space), Builtins: workspace.Builtins()}
	return switches.Set(entries[i], scopeOf(entries[i].Scope), c.field("enabled") != "")
}

// installLog shows the progress of an installation as notices.
type installLog struct{ dialogs *live.Dialogs }

func (ui installLog) Write(line []byte) (int, error) {
	ui.dialogs.Tell("info", withoutLogin(strings.TrimSpace(string(line))))
	return len(line), nil
}
