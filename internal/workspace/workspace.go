// Package workspace joins what Tau knows about one working directory: settings,
// trust, models, credentials and resources. It knows no conversation.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/modeldata"
	"github.com/tau/tau/internal/workspace/resource"
	"github.com/tau/tau/session"
)

// Options say where a workspace is and what overrides its files. All are optional.
type Options struct {
	Dir, AgentDir string
	Settings      string // JSON
	Trust         *bool
	Resources     Resources
	Env           *environ.Env // what the workspace's own starts from
	Protocols     []provider.Protocol
}

// Workspace is safe for concurrent use.
type Workspace struct {
	Dir, AgentDir string
	Env           *environ.Env
	Settings      *config.Store
	Catalog       *catalog.Catalog
	Auth          *auth.Store
	MCPServers    MCPServers
	Secrets       mask.Known // see [Workspace.Credentials]

	flags      Resources
	turnedOn   sync.Map // the names of bundled extensions; see [Workspace.TurnOn]
	resources  atomic.Pointer[resource.Set]
	wire       ai.Provider
	supplement *modeldata.Supplement

	mu        sync.Mutex
	decided   bool // whether the project's trust is settled
	trustErr  error
	modelsErr error
	added     map[string]ai.Provider // by id, the providers of extensions; nil where a built-in protocol serves
}

// Open reads a workspace. What cannot be read is left out, and named by [Workspace.Problems].
func Open(options Options) (*Workspace, error) {
	dir, err := Abs(options.Dir)
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	env := options.Env.With(nil)
	w := &Workspace{Dir: dir, Env: env, flags: options.Resources, wire: Protocols(env, options.Protocols...), added: map[string]ai.Provider{}}
	w.AgentDir = w.Path(cmp.Or(options.AgentDir, config.AgentDir()))
	w.Settings = config.Open(w.AgentDir, dir)
	if err := w.override(options.Settings); err != nil {
		return nil, err
	}
	w.applyTrust(options.Trust)
	w.openCatalog()
	w.LoadModels("")
	w.Auth = auth.Open(w.AgentDir, w.Catalog, w.Settings, env)
	w.LoadResources()
	return w, nil
}

// Abs is [filepath.Abs] from the real working directory, which names the
// folder of Pi's sessions. The shell's $PWD may lead there through a link.
func Abs(path string) (string, error) {
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	dir, err := syscall.Getwd()
	return filepath.Join(dir, path), err
}

func (w *Workspace) override(settings string) error {
	if settings == "" {
		return nil
	}
	var members map[string]any
	if err := jsonx.Unmarshal([]byte(settings), &members); err != nil {
		return fmt.Errorf("the settings that override the files: %w", err)
	}
	for key, value := range members {
		if err := w.Settings.SetAt(config.Run, []string{key}, value); err != nil {
			return err
		}
	}
	return nil
}

// LoadModels reads a file of models into the catalog. Without a path, that is the user's models.json.
func (w *Workspace) LoadModels(path string) {
	err := w.Catalog.Load(cmp.Or(path, filepath.Join(w.AgentDir, "models.json")))
	w.mu.Lock()
	defer w.mu.Unlock()
	w.modelsErr = err
}

// ModelsProblem says what is wrong with the files of models and credentials, if anything is.
func (w *Workspace) ModelsProblem() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.modelsErr, w.Auth.Problem())
}

// Reload reads every file again.
func (w *Workspace) Reload() {
	w.Settings.Reload()
	w.applyTrust(nil)
	w.LoadModels("")
	w.Auth.Reload()
	w.Auth.Rediscover()
	w.LoadResources()
}

// Problems returns what could not be used, for the user to read.
func (w *Workspace) Problems() []string {
	w.mu.Lock()
	errs := append(w.Settings.Problems(), w.trustErr, w.modelsErr, w.Auth.Problem())
	w.mu.Unlock()
	var problems []string
	for _, err := range errs {
		if err != nil {
			problems = append(problems, strings.Split(err.Error(), "\n")...)
		}
	}
	return append(problems, describe(w.Resources().Diagnostics)...)
}

// Path resolves a path as the user typed it.
func (w *Workspace) Path(path string) string { return config.ResolvePath(w.Dir, path) }

// ShellPath returns the shell that the settings name, or "".
func (w *Workspace) ShellPath() string { return config.ExpandHome(w.Settings.Get().ShellPath) }

// SessionsRoot returns the folder under which the sessions of all projects lie,
// and whether they lie in it directly. The override comes from the command line.
func (w *Workspace) SessionsRoot(override string) (root string, flat bool) {
	if dir := cmp.Or(override, w.Env.Get("PI_CODING_AGENT_SESSION_DIR"), w.Settings.Get().SessionDir); dir != "" {
		return w.Path(dir), true
	}
	return filepath.Join(w.AgentDir, "sessions"), false
}

// SessionDir returns the folder for this project's sessions.
func (w *Workspace) SessionDir(override string) string {
	root, flat := w.SessionsRoot(override)
	if flat {
		return root
	}
	return session.ProjectDir(root, w.Dir)
}
