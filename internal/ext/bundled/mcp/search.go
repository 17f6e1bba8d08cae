package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/bundled/toolrank"
)

const (
	searchName        = "tool_search"
	searchDescription = "Find tools that are not loaded yet, such as those of MCP servers. " +
		"Search with words for the task, a server's name or a tool's name. You can call the matches from your next reply on."
	searchSchema = `{"type":"object","properties":{"query":{"type":"string"},"limit":{"type":"number","description":"Most tools to load; 8 by default"}},"required":["query"]}`

	defaultMatches  = 8
	maxMatches      = 50
	maxInstructions = 2000 // characters, of each server
)

// search is the tool that loads deferred tools, whichever extension they are from.
type search struct {
	hub      *hub
	replaced bool       // by another extension's tool of this name
	choosing sync.Mutex // calls in one reply run at once, and each changes the active tools
}

func newSearch(h *hub) *search {
	return &search{hub: h, replaced: slices.ContainsFunc(h.session.Tools(), func(t harness.Tool) bool { return t.Name == searchName })}
}

// register leaves a tool that is not needed for the defaultTools setting to switch on.
func (s *search) register(needed bool) {
	if !s.replaced {
		tool := agent.Tool{Tool: ai.Tool{Name: searchName, Description: searchDescription, Parameters: []byte(searchSchema)}, Execute: s.execute}
		s.hub.api.RegisterTool(harness.Tool{Tool: tool, Label: searchName, Inactive: !needed, Metadata: []byte(`{"reachesTools":"all"}`)})
	} else if needed {
		s.hub.switchOnReplacement(searchName)
	}
}

func (h *hub) awaitAll(ctx context.Context) {
	for _, server := range h.list() {
		server.Wait(ctx)
	}
}

func (s *search) execute(ctx context.Context, call agent.Call) (agent.Result, error) {
	var args struct {
		Query string  `json:"query"`
		Limit float64 `json:"limit"`
	}
	if err := jsonx.Unmarshal(call.Arguments, &args); err != nil {
		return agent.Result{}, err
	}
	if s.hub.awaitAll(ctx); ctx.Err() != nil {
		return agent.Result{}, context.Cause(ctx)
	}
	scripts := s.hub.runsScripts()
	deferred := slices.DeleteFunc(s.hub.session.Tools(), func(t harness.Tool) bool { return !t.Exposure.OnDemand() || t.Undeclarable && !scripts })
	found := toolrank.Rank(args.Query, deferred)
	found = found[:min(len(found), cmp.Or(int(min(max(args.Limit, 0), maxMatches)), defaultMatches))]

	names, lines := []string{}, []string{"These tools are loaded:"}
	for _, tool := range found {
		summary, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		if tool.Undeclarable {
			lines = append(lines, fmt.Sprintf("- %s (only a %s script can call it): %.200s", tool.Name, scriptTool, summary))
			continue
		}
		names, lines = append(names, tool.Name), append(lines, fmt.Sprintf("- %s: %.200s", tool.Name, summary))
	}
	if len(found) == 0 {
		lines = []string{fmt.Sprintf("None of the %d tools matches. Try other words, or a server's name.", len(deferred))}
	}
	before := s.choose(names, nil)
	result := agent.TextResult(strings.Join(append(lines, s.notes(before, names)...), "\n"))
	result.Details = jsonx.Must(map[string]any{"loaded": names})
	return result, nil
}

// choose changes the active tools, and returns what they were.
func (s *search) choose(add, remove []string) []string {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	before := s.hub.session.ActiveTools()
	if len(add)+len(remove) > 0 {
		s.hub.session.SetActiveTools(slices.DeleteFunc(slices.Concat(before, add), func(name string) bool { return slices.Contains(remove, name) }))
	}
	return before
}

// notes names the servers that could not be searched, and gives the instructions of those whose first tools were loaded.
func (s *search) notes(before, loaded []string) (notes []string) {
	for _, server := range s.hub.list() {
		owns := func(name string) bool { return strings.HasPrefix(name, server.Entry.Namespace()+"__") }
		switch status := server.Status(); {
		case failureOf(status) != nil:
			notes = append(notes, fmt.Sprintf("\nThe server %s is not connected: %v", server.Entry.Name, failureOf(status)))
		case status.Instructions != "" && slices.ContainsFunc(loaded, owns) && !slices.ContainsFunc(before, owns):
			notes = append(notes, fmt.Sprintf("\nThe server %s says:\n%.*s", server.Entry.Name, maxInstructions, status.Instructions))
		}
	}
	return notes
}
