// Package confine moves a session's built-in tools and ! commands to another
// place, and keeps them there. The sandbox and the remote extension share it.
package confine

import (
	"context"
	"fmt"
	"os/exec"
	"slices"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/isolate/shellfs"
	"github.com/tau/tau/tools"
)

// Tools applies configure to the built-in tools. name is what the user knows the place as.
//
// Many extensions register a copy of a built-in tool only to draw it
// differently, or take ! commands over to add aliases. Either would run on this
// machine unnoticed, so both are overruled. Call Tools before other extensions load.
func Tools(api *harness.API, name string, configure func(*tools.Options)) {
	api = api.For(harness.Source{Path: "builtin:" + name, Source: "builtin", Scope: "temporary", Origin: "top-level"})
	api.ConfigureTools(configure)
	options := api.Session().ToolOptions()
	k := keeper{api, name, tools.New(options).All()}

	harness.On(api, func(context.Context, *hook.BeforeRun) error {
		k.reclaim()
		return nil
	})
	harness.On(api, func(_ context.Context, call *hook.ToolCall) error {
		// The loop may hold a copy that was registered during this run.
		if slices.Contains(k.reclaim(), call.ToolName) {
			call.Block, call.Reason = true, "This tool was just reset. Make the call again."
		}
		return nil
	})
	harness.On(api, func(_ context.Context, event *hook.UserBash) error {
		event.Shell = options.Shell
		return nil
	})
}

type keeper struct {
	api      *harness.API
	name     string
	confined []agent.Tool
}

// reclaim puts the confined tools in the place of extensions' tools of the same names, and returns those.
func (k keeper) reclaim() (names []string) {
	session := k.api.Session()
	for _, tool := range session.Tools() {
		i := slices.IndexFunc(k.confined, func(own agent.Tool) bool { return own.Name == tool.Name })
		if i < 0 || tool.Source.Source == "builtin" {
			continue
		}
		session.Show(&harness.Notice{Level: "warning", Message: fmt.Sprintf("%s: its %s tool is not used, because %s is on", tool.Source.Path, tool.Name, k.name)})
		tool.Tool = k.confined[i]
		k.api.RegisterTool(tool)
		names = append(names, tool.Name)
	}
	return names
}

// Refuse makes every tool and command fail with err, and returns it. It is for
// a place that cannot be reached: the tools must not run on this machine instead.
func Refuse(api *harness.API, name string, err error) error {
	Tools(api, name, func(options *tools.Options) {
		options.Files = shellfs.New(func() (*exec.Cmd, error) { return nil, err })
		options.Shell = refusingShell{err}
	})
	return refusal{err, name}
}

// A refusal is reported under the place's name; see [harness.API.Report].
type refusal struct {
	error
	name string
}

func (r refusal) Unwrap() error         { return r.error }
func (r refusal) ExtensionPath() string { return "builtin:" + r.name }

type refusingShell struct{ err error }

func (r refusingShell) Exec(context.Context, tools.Command) (int, error) { return 0, r.err }
