package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/jsonfile"
	"github.com/tau/tau/internal/sandbox"
)

// sandboxExtensions returns what isolates the tools: the sandbox, or else remote.
func sandboxExtensions(a *arguments) ([]harness.Extension, error) {
	inherited := os.Getenv(sandbox.Variable)
	network := a.options.Flags[sandbox.NetworkFlag] != "" || inherited == "network"
	if !a.sandbox && !network && (inherited == "" || inherited == "0") {
		return []harness.Extension{&optionalRemote{flags: a.options.Flags}}, nil
	}
	os.Setenv(sandbox.Variable, map[bool]string{false: "1", true: "network"}[network])

	// An extension that fails to load does not stop an interactive session, so the sandbox is tried here.
	dir, err := filepath.Abs(a.options.Dir)
	if err != nil {
		return nil, err
	}
	agentDir := cmp.Or(a.options.AgentDir, config.AgentDir())
	c, err := sandboxConfig(config.Open(agentDir, dir), dir, agentDir, network)
	if err != nil {
		return nil, err
	}
	trial, err := sandbox.New(context.Background(), c)
	if err != nil {
		return nil, err
	}
	trial.Close()

	return []harness.Extension{&sandbox.Extension{Config: func(s *harness.Session) (sandbox.Config, error) {
		space := backstage.Workspace(s)
		if wantsRemote(s, a.options.Flags) {
			return sandbox.Config{}, errors.New("--sandbox and builtin:remote cannot be used together")
		}
		c, err := sandboxConfig(space.Settings, space.Dir, space.AgentDir, network)
		for _, extension := range space.Resources().Extensions {
			c.Code = append(c.Code, extension.Path)
		}
		return c, err
	}}}, nil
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
