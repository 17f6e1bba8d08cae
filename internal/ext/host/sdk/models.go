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

type login struct {
	Provider string `json:"provider"`
	Type     string `json:"type"`
	User     string `json:"user"`
}

// foreignUser is the JavaScript object that answers the questions of a sign-in.
type foreignUser struct {
	conn   *protocol.Conn
	object string
}

func (u foreignUser) Ask(ctx context.Context, prompt auth.Prompt) (answer string, err error) {
	err = u.conn.Call(ctx, u.object+".ask", prompt, &answer)
	return answer, err
}

func (u foreignUser) Show(notice auth.Notice) { u.conn.Notify(u.object+".show", notice) }

// metered binds a provider by the limit on cost of the session whose extensions the process runs.
func (s *Server) metered(provider ai.Provider) ai.Provider {
	if s.Parent == nil {
		return provider
	}
	return s.Parent.Metered(provider)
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

	object := piapi.Models(s.Conn, func() *workspace.Workspace { return space }, s.metered(space))
	object.With(protocol.Object{ // protocol: <modelRuntime>
		"saved":  protocol.Getter(space.Auth.SavedProviders),
		"setKey": protocol.Setter(func(c providerChange) { space.Auth.SetRuntimeKey(c.Provider, c.Key) }),
		"save": protocol.Action(func(ctx context.Context, c providerChange) error {
			return space.Auth.Save(ctx, c.Provider, c.Credential)
		}),
		"login": protocol.Func(func(ctx context.Context, l login) (*auth.Credential, error) {
			if err := space.Auth.Login(ctx, l.Provider, l.Type, foreignUser{s.Conn, l.User}); err != nil {
				return nil, err
			}
			credential, _ := space.Auth.Saved(l.Provider)
			return &credential, nil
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

type modelPatterns struct {
	Models   string   `json:"models"`
	Patterns []string `json:"patterns"`
}

type scope struct {
	Models      []scopedModel  `json:"scopedModels"`
	Diagnostics []scopeWarning `json:"diagnostics"`
}

type scopeWarning struct {
	Type    string `json:"type"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Pattern string `json:"pattern"`
}

func (s *Server) resolveScope(_ context.Context, wanted modelPatterns) (found scope, _ error) {
	space, _, err := s.models(wanted.Models)
	if err != nil {
		return found, err
	}
	all, _ := space.Catalog.Scope(wanted.Patterns, space.Auth.Has)
	for _, match := range all {
		found.Models = append(found.Models, scopedModel{match.Model, match.Thinking})
	}
	for _, pattern := range wanted.Patterns { // one by one, to learn which pattern each warning is about
		matches, warnings := space.Catalog.Scope([]string{pattern}, space.Auth.Has)
		code := "no-match"
		if len(matches) > 0 {
			code = "ambiguous"
		}
		for _, warning := range warnings {
			found.Diagnostics = append(found.Diagnostics, scopeWarning{"warning", code, warning, pattern})
		}
	}
	return found, nil
}
