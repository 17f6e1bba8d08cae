// Package sdk is the Go behind the TypeScript SDK: sessions on package harness
// and agents on package agent. Its other half is ../ts/sdk and ../ts/pi-agent-core.
package sdk

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace"
)

// closeTimeout bounds the wait for a session's tools and extensions to stop.
const closeTimeout = 5 * time.Second

// Host is the process whose JavaScript uses the SDK.
type Host struct {
	Conn *protocol.Conn
	Logs *piapi.Logs
	// Extension returns the extension that the JavaScript method load fills.
	Extension func(load string) harness.Extension
	// Parent is the session whose extensions the process runs, if any.
	Parent *harness.Session
	// Env is the process's process.env, which all that it makes starts from.
	Env         *environ.Env
	WorkspaceOf func(*harness.Session) *workspace.Workspace
}

// Server holds what JavaScript has made with the SDK.
type Server struct {
	Host
	mu   sync.Mutex
	held map[string]any // by the name of the object that serves each
}

// Serve offers the object "sdk". Its sessions end with the connection.
func Serve(host Host) *Server {
	s := &Server{Host: host, held: map[string]any{}}
	host.Conn.Serve("sdk", protocol.Object{ // protocol: sdk
		"openSettings": protocol.Func(s.openSettings),
		"openPackages": protocol.Func(s.openPackages),
		"openModels":   protocol.Func(s.openModels),
		"resolveModel": protocol.Func(s.resolveModel),
		"resolveScope": protocol.Func(s.resolveScope),
		"discover":     protocol.Func(s.discover),
		"openSession":  protocol.Func(s.openSession),
		"runAgent":     protocol.Action(s.runAgent),
	})
	context.AfterFunc(host.Conn.Context(), s.Close)
	return s
}

// Close ends every session, and returns when they have ended.
func (s *Server) Close() {
	s.mu.Lock()
	held := maps.Clone(s.held)
	s.mu.Unlock()
	for _, value := range held {
		if open, ok := value.(*session); ok {
			_ = open.close(context.Background(), struct{}{}) // nobody is left to tell
		}
	}
}

// hold serves an object for a value that later calls can name.
func (s *Server) hold(value any, object protocol.Object) (name string, release func()) {
	name, remove := s.Conn.Expose(object)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held[name] = value
	return name, func() {
		remove()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.held, name)
	}
}

// find returns the value that is held under a name, or nil.
func find[T any](s *Server, name string) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, _ := s.held[name].(*T)
	return value
}

var errForeign = errors.New("that object was not made by this SDK")
