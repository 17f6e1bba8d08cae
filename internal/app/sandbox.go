package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/isolate/sandbox"
	"github.com/tau/tau/internal/workspace/config"
)

// sandboxed reports whether the options or a parent agent ask for the sandbox, and whether for an open network in it.
func (o Options) sandboxed() (on, network bool) {
	inherited := o.Env.Get(sandbox.Variable)
	network = o.Flags[sandbox.NetworkFlag] != "" || inherited == "network"
	return o.Sandbox || network || inherited != "" && inherited != "0", network
}

// isolation returns what keeps the tools from this machine: the sandbox, or else remote.
func (o Options) isolation() harness.Extension {
	remote := &optionalRemote{flags: o.Flags, inherited: o.Env.Get(remoteVariable)}
	sandboxed, network := o.sandboxed()
	if !sandboxed {
		return remote
	}
	return &sandbox.Extension{Config: func(s *harness.Session) (sandbox.Config, error) {
		if remote.wanted(s) {
			return sandbox.Config{}, errors.New("--sandbox and builtin:remote cannot be used together")
		}
		space := WorkspaceOf(s)
		c, err := sandboxConfig(space.Settings, space.Dir, space.AgentDir, network)
		c.Environ = space.Env
		for _, extension := range space.Resources().Extensions {
			c.Code = append(c.Code, extension.Path)
		}
		return c, err
	}}
}

// CheckSandbox fails if the options ask for a sandbox that cannot be enforced.
func (o Options) CheckSandbox() error {
	sandboxed, network := o.sandboxed()
	if !sandboxed {
		return nil
	}
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return err
	}
	return TrySandbox(context.Background(), dir, cmp.Or(o.AgentDir, config.AgentDir()), network)
}

// TrySandbox makes a sandbox for a project and closes it again.
func TrySandbox(ctx context.Context, dir, agentDir string, network bool) error {
	c, err := sandboxConfig(config.Open(agentDir, dir), dir, agentDir, network)
	if err != nil {
		return err
	}
	trial, err := sandbox.New(ctx, c)
	if err == nil {
		trial.Close()
	}
	return err
}

// sandboxConfig takes only the user's settings: a project must not widen its own sandbox.
func sandboxConfig(settings *config.Store, dir, agentDir string, network bool) (sandbox.Config, error) {
	c := sandbox.Config{Dir: dir, AgentDir: agentDir, ShellPath: config.ExpandHome(settings.Get().ShellPath)}
	if self, err := os.Executable(); err == nil {
		c.Code = []string{self}
	}
	// Settings that cannot be read may have been meant to hide something.
	if _, err := jsonfile.Load(settings.Path(config.User)); err != nil {
		return c, fmt.Errorf("the sandbox needs its settings: %w", err)
	}
	err := decodeSetting(settings.Raw("tau.sandbox", config.User, config.Run), "tau.sandbox", &c.Settings)
	c.Network = c.Network || network
	return c, err
}

// decodeSetting refuses names that it does not know, since a misspelt one would go without effect.
func decodeSetting(data []byte, name string, v any) error {
	if len(data) == 0 {
		return nil
	}
	return jsonfile.DecodeStrictly(name, data, v)
}
