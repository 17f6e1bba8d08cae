package sdk

import (
	"cmp"
	"context"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/install"
	"github.com/tau/tau/internal/workspace/resource"
)

type packagesSource struct {
	place
	Settings string `json:"settings"`
}

type packageOrder struct {
	Source string `json:"source"`
	Local  bool   `json:"local"`
}

func (o packageOrder) scope() config.Scope {
	if o.Local {
		return config.Project
	}
	return config.User
}

// openPackages returns the object behind a DefaultPackageManager.
func (s *Server) openPackages(_ context.Context, source packagesSource) (string, error) {
	settings := find[config.Store](s, source.Settings)
	if settings == nil {
		return "", errForeign
	}
	m := &install.Manager{Cwd: source.Dir, AgentDir: cmp.Or(source.AgentDir, config.AgentDir()), Settings: settings, Env: s.Env}
	change := func(do func(context.Context, string, config.Scope) error) protocol.Typed[packageOrder, protocol.None] {
		return protocol.Action(func(ctx context.Context, o packageOrder) error { return do(ctx, o.Source, o.scope()) })
	}
	name, _ := s.hold(m, protocol.Object{ // protocol: <packages>
		"install": change(m.Install),
		"fetch":   change(m.Fetch),
		"delete":  change(m.Delete),
		"record":  protocol.Action(func(_ context.Context, o packageOrder) error { return m.Record(o.Source, o.scope()) }),
		"forget":  protocol.Action(func(_ context.Context, o packageOrder) error { return m.Forget(o.Source, o.scope()) }),
		"path":    protocol.Pure(func(o packageOrder) string { return m.Path(o.Source, o.scope()) }),
		"update":  protocol.Action(m.Update),
		"list":    protocol.Getter(func() []install.Package { packages, _ := m.List(); return packages }),
		"find":    protocol.Func(func(ctx context.Context, q packageSearch) ([]resource.Entry, error) { return q.find(ctx, m), nil }),
	})
	return name, nil
}

type packageSearch struct {
	// Sources are taken as -e takes them. Without them, the search is for all that the settings name.
	Sources []string `json:"sources"`
	Fetch   bool     `json:"fetch"`
}

func (q packageSearch) find(ctx context.Context, m *install.Manager) []resource.Entry {
	options := resource.Options{Cwd: m.Cwd, AgentDir: m.AgentDir, Settings: m.Settings}
	if q.Sources != nil {
		only := resource.Flags{Only: true}
		options.Extensions, options.Skills, options.Prompts, options.Themes = resource.Flags{Only: true, Paths: q.Sources}, only, only, only
	}
	if q.Fetch {
		install.Ensure(ctx, options, nil) // A package that cannot be had is left out, as at start-up.
	}
	entries, _ := resource.Find(options)
	return entries
}
