// Package piapi is the Go behind what extensions import from pi-ai and
// pi-coding-agent: the objects that need no live session. Its other half is
// ../ts/pi-ai and ../ts/pi-coding-agent.
package piapi

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/prompt"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/readonly"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/config"
)

// Pure returns the objects that give the same answers in any process, so that the embedded host can run them itself.
func Pure() protocol.Objects {
	return protocol.Objects{
		"ai":      aiObject(),
		"entries": entriesObject(),
		"format":  formatObject(),
		"tools":   toolsObject(),
		"prompt": { // protocol: prompt
			"render": protocol.Pure(func(options prompt.Options) string { return options.Text() }),
			"skills": protocol.Pure(skillsSection),
		},
	}
}

// Serve offers all of the package's objects on conn. It returns the stored sessions that JavaScript opens there.
// Requests to models go through what meter makes of a provider.
func Serve(conn *protocol.Conn, env *environ.Env, meter func(ai.Provider) ai.Provider) *Logs {
	for name, object := range Pure() {
		conn.Serve(name, object)
	}
	conn.Serve("config", protocol.Object{ // protocol: config
		"agentDir":   protocol.Getter(config.AgentDir),
		"credential": protocol.Func(storedCredential),
	})
	conn.Serve("shell", protocol.Object{ // protocol: shell
		"whyNotReadOnly":  protocol.Pure(whyNotReadOnly),
		"variable":        protocol.Pure(env.Get),
		"temporaryFolder": protocol.Func(func(context.Context, protocol.None) (string, error) { return scratch.Mkdir("extension") }),
	})
	conn.Serve("trust", trustObject())
	conn.Serve("process", processObject(conn))
	conn.Serve("builtin", protocol.Object{"execute": executeTool(conn)}) // protocol: builtin
	wire := meter(withEnvironmentKeys(env))
	conn.Serve("request", protocol.Object{ // protocol: request
		"stream": Stream(conn, wire), "compact": summarizeWith(conn, wire), "branchSummary": summarizeBranchWith(conn, wire),
	})
	return serveLogs(conn)
}

func whyNotReadOnly(script string) string {
	if err := readonly.Check(script); err != nil {
		return err.Error()
	}
	return ""
}

func skillsSection(options prompt.Options) string {
	for _, section := range options.Sections() {
		if section.Name == "skills" {
			return section.Text
		}
	}
	return ""
}

func storedCredential(_ context.Context, p struct {
	Provider string `json:"provider"`
	Path     string `json:"path"`
},
) (*auth.Credential, error) {
	var saved map[string]*auth.Credential
	err := jsonfile.Read(cmp.Or(p.Path, filepath.Join(config.AgentDir(), "auth.json")), &saved)
	return saved[p.Provider], err
}
