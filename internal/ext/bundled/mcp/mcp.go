// Package mcp is the bundled extension that gives a model the tools and
// resources of MCP servers. Without a server it starts nothing and sends nothing.
package mcp

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/ext/mcpclient"
)

// startupWait is how long a first request waits for the tools that it must declare.
const startupWait = 10 * time.Second

// Extension is the extension. It must load after those that may replace it.
type Extension struct {
	// Servers are connected besides those of the files and of other extensions.
	Servers []harness.MCPServer

	hub atomic.Pointer[hub] // of the current load; nil while off
}

// Load implements [harness.Extension].
func (e *Extension) Load(_ context.Context, api *harness.API) error {
	_ = e.Close()
	session := api.Session()
	replaced := slices.ContainsFunc(session.Commands(), func(c harness.Command) bool { return c.Name == "mcp" && c.Kind == "extension" })
	if replaced || api.Reason() == "trust" {
		return nil
	}
	h := &hub{api: api, session: session, servers: map[string]*mcpclient.Server{}, published: map[string]map[string]harness.Tool{}, told: map[string]bool{}}
	h.search, h.unannounce = newSearch(h), map[string]func(){}
	e.hub.Store(h)
	api.RegisterCommand(h.command())
	api.WatchMCPServers(func(servers []harness.MCPServer) {
		h.registered.Store(new(slices.Concat(e.Servers, servers)))
		h.configure()
	})
	return nil
}

// Close stops the servers.
func (e *Extension) Close() error {
	if h := e.hub.Swap(nil); h != nil {
		h.close()
	}
	return nil
}

// A hub holds the servers of one load.
type hub struct {
	api     *harness.API
	session *harness.Session
	search  *search

	registered atomic.Pointer[[]harness.MCPServer]
	engaged    sync.Once
	waited     sync.Once

	configuring sync.Mutex
	closed      bool

	publishing       sync.Mutex
	hasResourceTools bool

	mu         sync.Mutex
	servers    map[string]*mcpclient.Server
	published  map[string]map[string]harness.Tool // by server and tool name
	unannounce map[string]func()
	told       map[string]bool
}

// configure reads the files and brings the servers in line with them.
func (h *hub) configure() {
	h.configuring.Lock()
	defer h.configuring.Unlock()
	if h.closed {
		return
	}
	set := mcpclient.Load(h.session.AgentDir(), h.session.Dir(), h.session.Trusted())
	for _, server := range *h.registered.Load() {
		set.Register(server.Extension, server.Name, server.Config)
	}
	for _, problem := range set.Problems {
		h.warn(problem.Error())
	}
	if len(set.Entries)+len(set.Problems) > 0 {
		h.engaged.Do(h.engage)
	}
	h.offerWays(set)
	h.reconcile(set.Entries)
}

func (h *hub) engage() {
	harness.On(h.api, h.beforeRun)
	harness.On(h.api, func(context.Context, *hook.SessionShutdown) error { h.close(); return nil })
}

func (h *hub) close() {
	h.configuring.Lock()
	defer h.configuring.Unlock()
	h.closed = true
	h.reconcile(nil)
}

// reconcile leaves the servers running whose entries have not changed.
func (h *hub) reconcile(entries []mcpclient.Entry) {
	var closing sync.WaitGroup
	for _, server := range h.list() {
		if !slices.ContainsFunc(entries, func(e mcpclient.Entry) bool { return reflect.DeepEqual(e, server.Entry) }) {
			closing.Go(func() { server.Close(); h.withdraw(server) })
		}
	}
	closing.Wait()
	s := h.session
	options := mcpclient.Options{
		Dir: s.Dir(), AgentDir: s.AgentDir(), Env: s.Env(), Withheld: s.KeyVariables, APIKey: s.APIKey, OnValue: s.MaskIfSecret, OnChange: h.changed,
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, entry := range entries {
		if h.servers[entry.Name] == nil {
			h.servers[entry.Name] = mcpclient.Open(entry, options)
			h.unannounce[entry.Name] = h.announce(h.servers[entry.Name])
		}
	}
}

// list returns the servers by name.
func (h *hub) list() []*mcpclient.Server {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Values(h.servers), func(a, b *mcpclient.Server) int { return strings.Compare(a.Entry.Name, b.Entry.Name) })
}

func (h *hub) find(name string) (*mcpclient.Server, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if server := h.servers[name]; server != nil {
		return server, nil
	}
	return nil, fmt.Errorf("there is no MCP server %q", name)
}

func (h *hub) changed(server *mcpclient.Server) {
	switch status := server.Status(); status.State {
	case mcpclient.Connected:
		h.publish(server, status)
	case mcpclient.Failed, mcpclient.NeedsSignIn:
		h.warn(fmt.Sprintf("MCP server %s: %v", server.Entry.Name, status.Err))
	}
}

// warn tells the user each thing once.
func (h *hub) warn(message string) {
	h.mu.Lock()
	told := h.told[message]
	h.told[message] = true
	h.mu.Unlock()
	if !told {
		h.session.Warn(message)
	}
}

// beforeRun names the servers to search. The text comes from the configuration
// alone, so that it does not change, and break the cache, as servers connect.
func (h *hub) beforeRun(ctx context.Context, event *hook.BeforeRun) error {
	h.waited.Do(func() { h.awaitDeclared(ctx) })
	var lines []string
	for _, server := range h.list() {
		if server.Status().State == mcpclient.NeedsSignIn {
			server.Reconnect() // the user may have signed in from a shell
		}
		if entry := server.Entry; h.needsSearch(entry) {
			lines = append(lines, strings.TrimSuffix("- "+entry.Name+": "+strings.Join(strings.Fields(entry.Description), " "), ": "))
		}
	}
	if lines != nil && slices.Contains(h.session.ActiveTools(), searchName) {
		sections := map[string]string{"mcp_servers": "These MCP servers have more tools. Load them with " + searchName + ".\n" + strings.Join(lines, "\n")}
		maps.Copy(sections, event.Prompt.Extra)
		event.Prompt.Extra = sections
	}
	return nil
}

// awaitDeclared waits for the servers with direct tools, and for those whose tools the conversation has loaded before.
func (h *hub) awaitDeclared(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, startupWait)
	defer cancel()
	declared := h.declaredTools()
	for _, server := range h.list() {
		inUse := slices.ContainsFunc(declared, func(name string) bool { return strings.HasPrefix(name, server.Entry.Namespace()+"__") })
		if inUse || server.Entry.Exposes(mcpclient.Direct) {
			server.Wait(ctx)
		}
	}
}
