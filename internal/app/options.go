package app

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/conversation/backstage"
	"github.com/tau/tau/internal/isolate/sandbox"
	"github.com/tau/tau/internal/workspace/resource"
)

// Options describe a session. [New] changes nothing in them, so one value can
// serve many sessions at once, as long as each has its own Store and Extensions.
type Options struct {
	// Its Extensions load before Tau's own, so the sandbox has the last word on where tools work.
	harness.Options
	Purpose Purpose
	// Sandbox confines the tools to the project.
	Sandbox bool
	// Offline installs no missing package.
	Offline bool
	// NoMCP connects to no MCP server.
	NoMCP bool
	// MCPServers are connected besides those that files and extensions name.
	MCPServers []harness.MCPServer
}

// Purpose is what a session is opened for.
type Purpose = backstage.Purpose

// The purposes.
const (
	ToRun     = backstage.ToRun
	ToInspect = backstage.ToInspect // see [Session.InspectOnly]
	ToList    = backstage.ToList    // Extensions only register what they add.
)

// environment returns the variables that tell the programs which a session starts what they are part of.
func (o Options) environment() *harness.Env {
	env := o.Env.With(map[string]string{
		// Other programs look for Pi's markers to know that an agent started them.
		"AI_AGENT": "pi", "PI_CODING_AGENT": "true",
		"TAU_INHERITED_ARGS": string(jsonx.Must(o.inherited())),
	})
	if o.Offline {
		env.Set("PI_OFFLINE", "1")
	}
	if sandboxed, network := o.sandboxed(); network {
		env.Set(sandbox.Variable, "network")
	} else if sandboxed {
		env.Set(sandbox.Variable, "1")
	}
	return env
}

// inherited returns the flags that an agent which this one starts needs in
// order to have the same gates, and to run its tools in the same place.
func (o Options) inherited() []string {
	var args []string
	for _, source := range AbsoluteSources(o.Resources.Extensions) {
		args = append(args, "--extension="+source)
	}
	if o.Resources.NoExtensions {
		args = append(args, "--no-extensions")
	}
	if o.NoMCP {
		args = append(args, "--no-mcp")
	}
	for _, name := range []string{"ssh", "docker"} {
		if value, given := o.Flags[name]; given {
			args = append(args, "--"+name+"="+value)
		}
	}
	return args
}

// AbsoluteSources makes the paths among -e's values absolute, and leaves bundled extensions and packages as they are.
func AbsoluteSources(sources []string) []string {
	resolved := make([]string, len(sources))
	for i, source := range sources {
		resolved[i] = source
		if _, err := os.Stat(source); err == nil && !strings.HasPrefix(source, resource.BuiltinPrefix) {
			resolved[i], _ = filepath.Abs(source) // Stat has found the working directory
		}
	}
	return resolved
}
