package codemode

import (
	"slices"
	"strings"

	"github.com/tau/tau/harness"
)

// section returns what the system prompt says of the tools that the model does not see declared.
// It leaves out whether a server has connected, so that it stays the same and requests keep their cache.
func (d directory) section(active, hidden []string, budget int) string {
	var declared []tool
	var named []string
	for _, t := range d.tools {
		switch {
		case slices.Contains(hidden, t.Name):
			declared = append(declared, t)
		case slices.Contains(active, t.Name) || t.Exposure != harness.ExposeCodemode:
		case len(t.declaration(whole)) <= budget:
			declared, budget = append(declared, t), budget-len(t.declaration(whole))
		default:
			named = append(named, t.identifier())
		}
	}
	var parts []string
	if len(declared) > 0 {
		parts = append(parts, "Call these tools from codemode scripts:\n"+declarations(declared, whole))
	}
	if len(named) > 0 {
		parts = append(parts, `Scripts can also call these tools, which api("NAME") describes: `+strings.Join(named, ", "))
	}
	if lines := d.namespaceLines(); lines != "" {
		parts = append(parts, lines)
	}
	return strings.Join(parts, "\n\n")
}

func (d directory) namespaceLines() string {
	var lines []string
	for _, n := range d.namespaces() {
		if len(n.tools) == 0 || slices.ContainsFunc(n.tools, func(t tool) bool { return t.Exposure.OnDemand() }) {
			lines = append(lines, strings.TrimSuffix("- "+n.Name+": "+oneLine(n.Description), ": "))
		}
	}
	if lines == nil {
		return ""
	}
	return "These namespaces hold more tools for codemode scripts. api(\"NAMESPACE\") lists them.\n" + strings.Join(lines, "\n")
}
