package sdk

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/config"
)

// place says which project and which user's configuration are meant.
type place struct {
	Dir      string `json:"cwd"`
	AgentDir string `json:"agentDir"`
	Trust    *bool  `json:"projectTrusted"`
}

// open reads a workspace. Unless the program decides, a project is trusted if the user trusts it.
func (s *Server) open(p place, resources workspace.Resources) (*workspace.Workspace, error) {
	if p.Trust == nil && s.Parent != nil && p.Dir == s.Parent.Dir() {
		p.Trust = new(s.WorkspaceOf(s.Parent).Settings.Trusted())
	}
	return workspace.Open(workspace.Options{Dir: p.Dir, AgentDir: p.AgentDir, Trust: p.Trust, Env: s.Env, Resources: resources})
}

func nothingToFind() workspace.Resources {
	return workspace.Resources{NoExtensions: true, NoSkills: true, NoTemplates: true, NoThemes: true, NoContextFiles: true}
}

type settingsSource struct {
	place
	Memory json.RawMessage `json:"memory"` // if present, no file is used
}

type setting struct {
	Scope string          `json:"scope"` // "global", "project", "override", or "" for all merged
	Keys  []string        `json:"keys"`
	Value json.RawMessage `json:"value"`
}

func (s setting) scopes() []config.Scope {
	return map[string][]config.Scope{"global": {config.User}, "project": {config.Project}, "override": {config.Run}}[s.Scope]
}

// value is nil, which removes the setting, if JavaScript gave undefined.
func (s setting) value() any {
	if s.Value == nil {
		return nil
	}
	return s.Value
}

// openSettings returns the object behind a SettingsManager.
func (s *Server) openSettings(_ context.Context, source settingsSource) (string, error) {
	store := config.InMemory(string(source.Memory))
	if source.Memory == nil {
		space, err := s.open(source.place, nothingToFind())
		if err != nil {
			return "", err
		}
		store = space.Settings
	}
	name, _ := s.hold(store, protocol.Object{ // protocol: <settings>
		"effective": protocol.Getter(store.Get),
		"read": protocol.Pure(func(at setting) any {
			if raw := store.Raw(strings.Join(at.Keys, "."), at.scopes()...); raw != nil {
				return json.RawMessage(raw)
			}
			return nil
		}),
		"write":      protocol.Action(func(_ context.Context, to setting) error { return store.SetAt(to.scopes()[0], to.Keys, to.value()) }),
		"trusted":    protocol.Getter(store.Trusted),
		"setTrusted": protocol.Setter(store.SetTrusted),
		"reload":     protocol.Setter(func(struct{}) { store.Reload() }),
		"problems": protocol.Getter(func() (texts []string) {
			for _, problem := range store.Problems() {
				texts = append(texts, problem.Error())
			}
			return texts
		}),
	})
	return name, nil
}
