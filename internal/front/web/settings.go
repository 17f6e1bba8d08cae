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
	Accounts  []*account
	Methods   []auth.Method
	Providers []providerModels
	Defaults  []defaults
	Levels    []ai.ThinkingLevel
	Packages  []install.Package
	Resources []switchable
	Trusted   bool
}

// defaults is what one settings file makes new sessions start with.
type defaults struct {
	Scope    string
	Model    string
	Thinking ai.ThinkingLevel
}

// defaultsOf returns the user's defaults and, if it has any, the project's, which win.
func defaultsOf(settings *config.Store) (all []defaults) {
	for _, scope := range []string{resource.ScopeProject, resource.ScopeUser} {
		set := settings.Scoped(scopeOf(scope))
		d := defaults{Scope: scope, Thinking: set.DefaultThinkingLevel}
		if set.DefaultModel != "" {
			d.Model = strings.TrimPrefix(cmp.Or(set.DefaultProvider, settings.Get().DefaultProvider)+"/"+set.DefaultModel, "/")
		}
		if scope == resource.ScopeUser || d.Model != "" || d.Thinking != "" {
			all = append(all, d)
		}
	}
	return all
}

// Offers reports whether a model is among the choices.
func (p settingsPage) Offers(ref string) bool {
	return slices.ContainsFunc(p.Providers, func(group providerModels) bool {
		return slices.ContainsFunc(group.Models, func(m *ai.Model) bool { return m.Ref() == ref })
	})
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
	page := settingsPage{
		Dialogs: &s.dialogs, Problems: space.Problems(), Methods: space.Auth.Methods(), Providers: byProvider(space.Auth.Available()),
		Accounts: accountsOf(c.ctx(), space), Defaults: defaultsOf(space.Settings), Levels: ai.ThinkingLevels(), Trusted: space.Settings.Trusted(),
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

func setDefaults(c call, scratch *app.Session) error {
	space := scratch.Workspace()
	provider, model, _ := strings.Cut(c.field("model"), "/")
	level := c.field("level")
	if level != "" && !ai.ThinkingLevel(level).Valid() {
		return fmt.Errorf("%q is not a thinking level", level)
	}
	scope := scopeOf(c.field("scope"))
	set := func(key, value string) error {
		if value == "" {
			return space.Settings.Set(scope, key, nil)
		}
		return space.Settings.Set(scope, key, value)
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
