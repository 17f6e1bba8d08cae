package harness

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/conversation/backstage"
	"github.com/tau/tau/internal/workspace/config"
)

// ToolSelection narrows or widens the tools that a session starts with.
type ToolSelection struct {
	// Only names the tools to allow, and * in a name matches anything. To adjust
	// the usual tools and keep the rest, start every name with + or -.
	Only []string
	// Except lists names to leave out whatever else says, in which * matches anything.
	Except []string
	// NoBuiltIn leaves Tau's own tools inactive, and None leaves out every tool, unless Only names them.
	NoBuiltIn, None bool
}

func (s ToolSelection) check() error {
	changes := slices.DeleteFunc(slices.Clone(s.Only), isPlainName)
	switch {
	case len(changes) > 0 && len(changes) < len(s.Only):
		return errors.New("a list of tools holds either names, or +NAME and -NAME, but not both")
	case strings.Contains(strings.Join(changes, ""), "*"):
		return errors.New("+NAME and -NAME take a tool's exact name, without *")
	}
	return nil
}

// toolSet is the registered tools and the choice of those that are declared to the model.
type toolSet struct {
	mu       sync.Mutex
	tools    []Tool
	allowed  []string        // patterns; nil allows all
	excluded []string        // patterns
	defaults []string        // names that are active whatever the tool says
	dropped  []string        // names that are inactive whatever the tool says
	declared []ai.Tool       // what the stored session has declared; deferred tools among them stay active
	chosen   map[string]bool // what setActive decided, which overrides the rest
}

func (t *toolSet) configure(selection ToolSelection, defaults []string, declared []ai.Tool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.excluded, t.defaults, t.declared, t.chosen = selection.Except, defaults, declared, map[string]bool{}
	if selection.NoBuiltIn || selection.None {
		t.defaults = nil
	}
	switch {
	case slices.ContainsFunc(selection.Only, isPlainName):
		t.allowed = selection.Only
	case len(selection.Only) > 0:
		t.defaults = config.SelectTools(t.defaults, selection.Only)
		for _, entry := range selection.Only {
			t.dropped = append(t.dropped, entry[1:])
		}
	}
	if selection.None && t.allowed == nil {
		t.allowed = append([]string{}, t.defaults...)
	}
}

func isPlainName(entry string) bool {
	return !strings.HasPrefix(entry, "+") && !strings.HasPrefix(entry, "-")
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

const mcpPrefix = "mcp__"

// admits reports whether a tool exists in this session at all. An allowlist
// that says nothing of MCP tools leaves them reachable by search.
func (t *toolSet) admits(name string) bool {
	if matchesAny(t.excluded, name) {
		return false
	}
	if t.allowed == nil || matchesAny(t.allowed, name) {
		return true
	}
	namesMCP := slices.ContainsFunc(t.allowed, func(p string) bool { return strings.HasPrefix(p, mcpPrefix) })
	return strings.HasPrefix(name, mcpPrefix) && len(t.allowed) > 0 && !namesMCP
}

func (t *toolSet) register(tool Tool) {
	if tool.Exposure == "" {
		tool.Exposure = ExposeDirect
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch i := slices.IndexFunc(t.tools, func(other Tool) bool { return other.Name == tool.Name }); {
	case !t.admits(tool.Name):
	case i < 0:
		t.tools = append(t.tools, tool)
	case !isBuiltIn(tool) || isBuiltIn(t.tools[i]): // an extension's replacement stays
		tool.RefuseUnknown = tool.RefuseUnknown || t.tools[i].RefuseUnknown // most replacements only draw the tool differently
		t.tools[i] = tool
	}
}

func (t *toolSet) isActive(tool Tool) bool {
	chosen, decided := t.chosen[tool.Name]
	switch {
	case tool.Exposure == ExposeHidden || tool.Undeclarable:
		return false
	case decided:
		return chosen
	case t.allowed != nil:
		return matchesAny(t.allowed, tool.Name)
	case slices.Contains(t.defaults, tool.Name):
		return true
	case tool.Exposure.OnDemand():
		return slices.ContainsFunc(t.declared, func(d ai.Tool) bool { return d.Name == tool.Name })
	}
	return !tool.Inactive && !slices.Contains(t.dropped, tool.Name)
}

func (t *toolSet) filter(keep func(Tool) bool) []Tool {
	t.mu.Lock()
	defer t.mu.Unlock()
	kept := make([]Tool, 0, len(t.tools))
	for _, tool := range t.tools {
		if keep(tool) {
			kept = append(kept, tool)
		}
	}
	return kept
}

func (t *toolSet) all() []Tool    { return t.filter(func(Tool) bool { return true }) }
func (t *toolSet) active() []Tool { return t.filter(t.isActive) }

// callable returns the tools that another tool may call.
func (t *toolSet) callable() []Tool {
	return t.filter(func(tool Tool) bool {
		return tool.Exposure.OnDemand() || tool.Exposure == ExposeDirect && t.isActive(tool)
	})
}

func (t *toolSet) setActive(names []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, tool := range t.tools {
		t.chosen[tool.Name] = slices.Contains(names, tool.Name)
	}
}

// restorer returns a function that undoes later calls of setActive.
func (t *toolSet) restorer() (restore func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	chosen := maps.Clone(t.chosen)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.chosen = chosen
	}
}

// nameUnused tells the user of the tool names and settings that have no effect.
func (l *loader) nameUnused(tools *toolSet, reason string) {
	s := l.session
	if unknown := tools.unmatched(s.options.Select); len(unknown) > 0 && reason == "startup" {
		s.Warn("There is no tool named " + strings.Join(unknown, " or ") + ".")
	}
	if s.user.purpose == backstage.ToRun { // a command that only looks must not use up the one mention
		for _, notice := range s.workspace().UnusedNotices(tools.mayExist) {
			s.Warn(notice)
		}
	}
}

// mayExist reports whether a tool is registered, is left out by this session's selection, or may still come from an MCP server.
func (t *toolSet) mayExist(name string) bool {
	registered := slices.Contains(toolNames(t.all()), name)
	t.mu.Lock()
	defer t.mu.Unlock()
	return registered || !t.admits(name) || strings.HasPrefix(name, mcpPrefix)
}

// unmatched returns the entries of a selection that name no tool. MCP servers' tools may still come.
func (t *toolSet) unmatched(selection ToolSelection) []string {
	names := toolNames(t.all())
	return slices.DeleteFunc(slices.Clone(selection.Only), func(entry string) bool {
		name := strings.TrimPrefix(entry, "+")
		return slices.Contains(names, name) || strings.Contains(name, "*") || strings.HasPrefix(name, "-") ||
			strings.HasPrefix(name, mcpPrefix) || matchesAny(selection.Except, name)
	})
}

func toolNames(tools []Tool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}

func agentTools(tools []Tool) []agent.Tool {
	plain := make([]agent.Tool, len(tools))
	for i, tool := range tools {
		plain[i] = tool.Tool
	}
	return plain
}
