package harness

import (
	"context"
	"encoding/json"

	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/workspace"
)

// Env is a set of environment variables, with the methods Get, Set, Unset and
// All. Those of the process show through wherever it was not changed.
type Env = environ.Env

// Env returns the variables that the session's commands, extensions, MCP servers
// and credentials see. A change reaches no other session, and lasts until this
// one moves to another folder.
func (s *Session) Env() *Env { return s.workspace().Env }

// Dir returns the working directory.
func (s *Session) Dir() string { return s.workspace().Dir }

// AgentDir returns the folder of the user's configuration.
func (s *Session) AgentDir() string { return s.workspace().AgentDir }

// Trusted reports whether the project's .pi folder counts.
func (s *Session) Trusted() bool { return s.workspace().Settings.Trusted() }

// Setting returns the setting with a dotted name, such as "retry.enabled", or nil if it is not set.
func (s *Session) Setting(name string) json.RawMessage { return s.workspace().Settings.Raw(name) }

// APIKey returns a provider's key or access token. It may run a command or refresh a sign-in.
func (s *Session) APIKey(ctx context.Context, provider string) (string, error) {
	return s.workspace().APIKey(ctx, provider)
}

// KeyVariables returns the names of the variables that may hold providers' credentials.
// Leave them out of the environment of a program that has no business with those.
func (s *Session) KeyVariables() []string { return s.workspace().KeyVariables() }

// MaskIfSecret keeps the value of a header or a variable out of tool results, if its name is that of a secret.
func (s *Session) MaskIfSecret(name, value string) { s.workspace().Secrets.AddIfSecret(name, value) }

// An MCPServer is a server that an extension asks for. Its Config is an entry as in mcp.json.
type MCPServer = workspace.MCPServer

// WatchMCPServers is for the extension that connects servers. It calls watcher with
// those that other extensions ask for, now and at each change, until the next load.
func (a *API) WatchMCPServers(watcher func([]MCPServer)) {
	a.session.workspace().MCPServers.Watch(watcher)
}
