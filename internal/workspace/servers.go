package workspace

import (
	"encoding/json"
	"sync"
)

// An MCPServer is one that an extension asks for. Its JSON is Pi's RegisteredMcpServer.
type MCPServer struct {
	Name      string          `json:"name"`
	Config    json.RawMessage `json:"config"` // as an entry of mcp.json
	Extension string          `json:"extensionPath"`
}

// MCPServers passes what extensions ask for to the one extension that connects servers.
type MCPServers struct {
	mu      sync.Mutex
	servers []MCPServer
	watcher func([]MCPServer)
}

// Set replaces the servers.
func (m *MCPServers) Set(servers []MCPServer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.servers = servers; m.watcher != nil {
		m.watcher(servers)
	}
}

// Watch calls watcher with the servers, now and at each change, until [MCPServers.Reset].
func (m *MCPServers) Watch(watcher func([]MCPServer)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watcher = watcher
	watcher(m.servers)
}

// Reset forgets the servers and the watcher.
func (m *MCPServers) Reset() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.servers, m.watcher = nil, nil
}
