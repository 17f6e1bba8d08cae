package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/ext/mcpclient"
	"github.com/tau/tau/internal/workspace/install"
	"github.com/tau/tau/internal/workspace/resource"
)

func (e *exam) extensions() (findings []Finding) {
	const topic = "Extension"
	runtime := "Tau's own runtime"
	if node := e.session.Node(); node != "" {
		runtime = "Node (" + node + ")"
	}
	// A fault without a file of its own, such as a host that does not start, leaves every script in doubt.
	all := e.space.Resources().Extensions
	hostFailed := slices.ContainsFunc(e.failures, func(f *harness.ExtensionError) bool { return f.Event == "load" && strings.HasPrefix(f.Path, "<") })
	var bundled []string
	for _, source := range all {
		if slices.ContainsFunc(e.failures, func(f *harness.ExtensionError) bool { return f.Path == source.Path }) {
			continue
		}
		if name, ok := source.Builtin(); ok {
			bundled = append(bundled, name)
		} else if hostFailed {
			findings = append(findings, Finding{Note, topic, source.Path + " may not be running, for the reason below", ""})
		} else {
			findings = append(findings, Finding{OK, topic, source.Path + ", on " + runtime, ""})
		}
	}
	if len(bundled) > 0 {
		findings = append(findings, Finding{OK, topic, "bundled: " + strings.Join(bundled, ", "), ""})
	}
	for _, failure := range e.failures {
		text := fmt.Sprintf("%s, at %s: %s", failure.Path, failure.Event, failure.Error)
		findings = append(findings, Finding{Fault, topic, text, "mend or update it, or turn it off with tau config"})
	}
	return orNone(findings, topic)
}

func (e *exam) packages() (findings []Finding) {
	const topic = "Package"
	manager := install.Manager{Cwd: e.space.Dir, AgentDir: e.space.AgentDir, Settings: e.space.Settings}
	packages, _ := manager.List() // the session has warned of the same faults
	for _, p := range packages {
		local := ""
		if p.Scope == resource.ScopeProject {
			local = "--local "
		}
		if p.Path == "" {
			findings = append(findings, Finding{Fault, topic, p.Source + " is not installed", "tau install " + local + proc.Quote(p.Source) + ", or tau remove it"})
		} else {
			findings = append(findings, Finding{OK, topic, strings.TrimSpace(p.Source + " " + p.Version), ""})
		}
	}
	return orNone(findings, topic)
}

// servers connects to all MCP servers at once.
func (e *exam) servers(ctx context.Context) (findings []Finding) {
	const topic = "MCP"
	set := mcpclient.Load(e.space.AgentDir, e.space.Dir, e.space.Settings.Trusted())
	for _, problem := range set.Problems {
		findings = append(findings, Finding{Fault, topic, problem.Error(), "mend that entry; tau docs mcp has the format"})
	}
	servers := make([]*mcpclient.Server, len(set.Entries))
	for i, entry := range set.Entries {
		servers[i] = mcpclient.Open(entry, mcpclient.Options{Dir: e.space.Dir, AgentDir: e.space.AgentDir, Env: e.space.Env, Withheld: e.space.KeyVariables, APIKey: e.space.APIKey})
		defer servers[i].Close()
	}
	for _, server := range servers {
		status, name := server.Wait(ctx), proc.Quote(server.Entry.Name)
		switch {
		case status.State == mcpclient.Connected || !server.Entry.On():
			findings = append(findings, Finding{OK, topic, server.Summary(), ""})
		case status.State == mcpclient.NeedsSignIn:
			findings = append(findings, Finding{Fault, topic, server.Summary(), "tau mcp login " + name})
		default:
			findings = append(findings, Finding{Fault, topic, fmt.Sprintf("%s: %v", server.Entry.Name, status.Err), "mend its entry in " + server.Entry.Source + ", or tau mcp remove " + name})
		}
	}
	return orNone(findings, topic)
}

// files passes on the warnings of the start. What makes Tau leave out a setting,
// a model or a credential is a fault. Advice on a skill or a prompt is not.
func (e *exam) files() (findings []Finding) {
	problems, diagnostics := e.space.Problems(), e.space.Resources().Diagnostics
	var seen []string
	for _, warning := range slices.Concat(e.warnings, problems) {
		if slices.Contains(seen, warning) {
			continue
		}
		seen = append(seen, warning)
		isAdvice := slices.ContainsFunc(diagnostics, func(d resource.Diagnostic) bool {
			return d.Type != resource.Error && strings.Contains(warning, d.Message)
		})
		if slices.Contains(problems, warning) && !isAdvice {
			findings = append(findings, Finding{Fault, "Settings", warning, "mend or remove what is named; Tau goes without it until then"})
		} else {
			findings = append(findings, Finding{Note, "Settings", warning, ""})
		}
	}
	return findings
}

func orNone(findings []Finding, topic string) []Finding {
	if len(findings) == 0 {
		return []Finding{{OK, topic, "none", ""}}
	}
	return findings
}
