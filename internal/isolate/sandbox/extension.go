package sandbox

import (
	"context"
	_ "embed" // for the prompt
	"fmt"
	"reflect"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/isolate/confine"
)

// Variable is set in a session's environment while the sandbox is on, so that a Tau
// which an extension starts is confined too. Its value is "1", or "network".
const Variable = "TAU_SANDBOX"

// NetworkFlag is the flag that opens the network. [Extension.Config] must honour it.
const NetworkFlag = "sandbox-network"

//go:embed prompt.md
var prompt string

// Extension puts a session's tools in a sandbox, and says so to the user and the model.
type Extension struct {
	// Config is asked at each load, because the session may have moved to another project.
	Config func(*harness.Session) (Config, error)

	sandbox *Sandbox
}

// Load implements [harness.Extension]. If it fails, so does every tool.
func (e *Extension) Load(ctx context.Context, api *harness.API) error {
	session := api.Session()
	api.RegisterFlag(harness.Flag{Name: NetworkFlag, Description: "Like --sandbox, with the network open", Boolean: true})
	if err := e.renew(ctx, session); err != nil {
		return confine.Refuse(api, "sandbox", err)
	}
	box := e.sandbox
	confine.Tools(api, "sandbox", box.Configure)

	status, network := "sandbox", "There is no network."
	if e.sandbox.config.Network {
		status, network = "sandbox + network", "The network is open."
	}
	harness.On(api, func(context.Context, *hook.SessionStart) error {
		session.Show(&harness.Status{Key: "sandbox", Text: status})
		return nil
	})
	harness.On(api, func(_ context.Context, event *hook.BeforeRun) error {
		box.caches.renew()
		if event.Prompt.Extra == nil {
			event.Prompt.Extra = map[string]string{}
		}
		event.Prompt.Extra["sandbox"] = fmt.Sprintf(strings.TrimSpace(prompt), network)
		return nil
	})
	return nil
}

// renew keeps the sandbox, and so its temporary files, unless its configuration has changed.
func (e *Extension) renew(ctx context.Context, session *harness.Session) error {
	config, err := e.Config(session)
	if err != nil || e.sandbox != nil && reflect.DeepEqual(config, e.sandbox.config) {
		return err
	}
	e.Close()
	e.sandbox, err = New(ctx, config)
	return err
}

// Close implements [io.Closer].
func (e *Extension) Close() error {
	if e.sandbox != nil {
		e.sandbox.Close()
		e.sandbox = nil
	}
	return nil
}
