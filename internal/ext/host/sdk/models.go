package sdk

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/config"
)

type modelsSource struct {
	AuthPath   string `json:"authPath"`
	ModelsPath string `json:"modelsPath"`
	InMemory   bool   `json:"inMemory"` // credentials are neither read nor saved
}

type providerChange struct {
	Provider   string             `json:"provider"`
	Key        string             `json:"key"`
	Credential auth.Credential    `json:"credential"`
	Definition catalog.Definition `json:"definition"`
}

// openModels returns the object behind a ModelRuntime.
func (s *Server) openModels(_ context.Context, source modelsSource) (string, error) {
	authPath := cmp.Or(source.AuthPath, filepath.Join(config.AgentDir(), "auth.json"))
	if filepath.Base(authPath) != "auth.json" {
		return "", errors.New("the file of credentials must be named auth.json")
	}
	space, err := s.open(place{Trust: new(false)}, nothingToFind())
	if err != nil {
		return "", err
	}
	space.LoadModels(source.ModelsPath)
	authDir := filepath.Dir(authPath)
	if source.InMemory {
		authDir = ""
	}
	space.Auth = auth.Open(authDir, space.Catalog, space.Settings, space.Env)

	object := piapi.Models(s.Conn, func() *workspace.Workspace { return space }, space)
	object.With(protocol.Object{ // protocol: <modelRuntime>
		"saved":  protocol.Getter(space.Auth.SavedProviders),
		"setKey": protocol.Setter(func(c providerChange) { space.Auth.SetRuntimeKey(c.Provider, c.Key) }),
		"save": protocol.Action(func(ctx context.Context, c providerChange) error {
			return space.Auth.Save(ctx, c.Provider, c.Credential)
		}),
		"logout": protocol.Action(space.Auth.Logout),
		"register": protocol.Action(func(_ context.Context, c providerChange) error {
			return space.AddProvider(c.Provider, c.Definition, nil)
		}),
		"remove": protocol.Setter(space.RemoveProvider),
	})
	name, _ := s.hold(space, object)
	return name, nil
}

// models returns the workspace behind a ModelRuntime, or behind the ModelRegistry that extensions are given.
func (s *Server) models(name string) (space *workspace.Workspace, inherited bool, err error) {
	if space := find[workspace.Workspace](s, name); space != nil {
		return space, false, nil
	}
	if s.Parent == nil {
		return nil, false, errForeign
	}
	return s.WorkspaceOf(s.Parent), true, nil
}

type modelName struct {
	Models   string `json:"models"`
	Provider string `json:"provider"`
	Name     string `json:"name"`
}

// scopedModel is a model with the thinking level to use it at.
type scopedModel struct {
	Model    *ai.Model        `json:"model"`
	Thinking ai.ThinkingLevel `json:"thinkingLevel,omitempty"`
}

func (s *Server) resolveModel(_ context.Context, wanted modelName) (scopedModel, error) {
	space, _, err := s.models(wanted.Models)
	if err != nil {
		return scopedModel{}, err
	}
	match, err := space.Catalog.Resolve(wanted.Provider, wanted.Name, space.Auth.Has)
	return scopedModel{match.Model, match.Thinking}, err
}
