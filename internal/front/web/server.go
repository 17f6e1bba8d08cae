// Package web is Tau in a browser. The server renders every page, and sends
// the parts that change as server-sent events; a small script puts them in
// place and posts forms.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/session"
)

// Config describes a server.
type Config struct {
	// Options are those of every session. Their Dir is the project that the first page shows.
	Options app.Options
	// Processes is nil if the sessions are to run in the server's own process.
	Processes *Processes
	// Hosts are the names that browsers may use, besides localhost and IP addresses.
	Hosts []string
	// Warn reports what goes wrong when there is no page to tell.
	Warn func(message string)
}

// Server serves the web interface.
type Server struct {
	guard    *guard
	options  harness.Options
	pool     *live.Pool
	library  *library
	agentDir string
	dialogs  live.Dialogs // of the settings page

	// These two are nil unless sessions run in processes of their own. InProcess marks the server within such a process.
	gateway   *gateway
	live      *directory
	inProcess bool
}

// New returns a server with a new token.
func New(config Config) (*Server, error) {
	options := config.Options.Options
	options.Extensions = nil
	s := &Server{options: options}
	home, err := s.workspace(options.Dir)
	if err != nil {
		return nil, err
	}
	options.Dir, options.AgentDir = home.Dir, home.AgentDir
	s.pool = live.NewPool(live.Config{Options: config.Options, Viewing: options, Warn: config.Warn})
	root, _ := home.SessionsRoot(options.SessionDir)
	s.library, s.agentDir = newLibrary(root, home.Dir, s.pool), home.AgentDir
	routes := s.routes()
	if config.Processes != nil {
		s.live, s.gateway = new(directory), &gateway{Processes: *config.Processes, server: s, local: routes}
		s.library.live, routes = s.live, s.gateway
		s.pool.OwnProcesses, s.pool.ReloadElsewhere = true, s.live.reloadProviders
	}
	s.guard = newGuard(config.Hosts, routes)
	return s, nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.Handler{
		"GET /{$}":   s.inProject(s.allSessions),
		"GET /open":  s.inProject(s.folders),
		"POST /open": s.inProject(s.openFolder),
		"GET /":      handle(func(call) error { return fmt.Errorf("that page was %w", session.ErrNotFound) }),

		"GET /p/{project}/{$}":             s.inProject(s.projectSessions),
		"POST /p/{project}/new":            s.inProject(s.newSession),
		"GET /p/{project}/files/{name...}": s.inProject(s.files),
		"GET /p/{project}/raw/{name...}":   s.inProject(s.raw),
		"GET /p/{project}/diff":            s.inProject(s.diff),
		"GET /p/{project}/changes":         s.inProject(s.changes),

		"GET /p/{project}/settings/{$}":        s.inProject(s.settings),
		"GET /p/{project}/settings/events":     s.inProject(s.settingsEvents),
		"POST /p/{project}/settings/answer":    s.inProject(func(c call, _ place) error { return answer(c, &s.dialogs) }),
		"POST /p/{project}/settings/login":     s.setting(s.login),
		"POST /p/{project}/settings/logout":    s.setting(logout),
		"POST /p/{project}/settings/forget":    s.setting(forgetServer),
		"POST /p/{project}/settings/defaults":  s.setting(setDefaults),
		"POST /p/{project}/settings/packages":  s.setting(s.changePackages),
		"POST /p/{project}/settings/resources": s.setting(toggleResource),

		"GET /s/{session}/{$}":     s.inSession(s.chat),
		"GET /s/{session}/earlier": s.inSession(earlier),
		"GET /s/{session}/events":  s.inSession(s.sessionEvents),
		"GET /s/{session}/tree":    s.inSession(s.tree),
		"GET /s/{session}/context": s.inSession(s.context),
		"GET /s/{session}/export":  s.inSession(download),

		"POST /s/{session}/send":     s.inSession(s.send),
		"POST /s/{session}/wake":     s.inSession(func(_ call, sess *live.Session) error { return sess.Hold() }),
		"POST /s/{session}/abort":    s.inSession(abort),
		"POST /s/{session}/unqueue":  s.inSession(unqueue),
		"POST /s/{session}/undrop":   s.withField("entry", run("undrop")),
		"POST /s/{session}/answer":   s.inSession(func(c call, sess *live.Session) error { return answer(c, &sess.Dialogs) }),
		"POST /s/{session}/model":    s.withField("model", run("model")),
		"POST /s/{session}/thinking": s.withField("level", run("thinking")),
		"POST /s/{session}/compact":  s.withField("focus", run("compact")),
		"POST /s/{session}/rename":   s.withField("name", rename),
		"POST /s/{session}/branch":   s.inSession(branch),
		"POST /s/{session}/fork":     s.withField("entry", fork),
		"POST /s/{session}/context":  s.inSession(inspectContext),
		"POST /s/{session}/drop":     s.withField("entry", dropFromContext),
		"POST /s/{session}/release":  s.inSession(release),
		"POST /s/{session}/delete":   s.inSession(s.delete),
	} {
		mux.Handle(pattern, handler)
	}
	return mux
}

// Path returns the path, with the token, at which a browser gets in.
func (s *Server) Path() string { return "/?token=" + s.guard.token }

// LaunchPath is like [Server.Path], but works only once.
func (s *Server) LaunchPath() string { return "/?token=" + s.guard.launchToken }

// Serve answers requests until ctx ends, and then closes every session that has no process of its own.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer s.pool.Close()
	server := &http.Server{Handler: s.guard, ReadHeaderTimeout: 30 * time.Second, MaxHeaderBytes: 64 << 10}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// workspace reads a project's settings and credentials as they are now.
func (s *Server) workspace(dir string) (*workspace.Workspace, error) {
	return workspace.Open(workspace.Options{
		Dir: dir, AgentDir: s.options.AgentDir, Settings: s.options.Settings, Trust: s.options.Trust,
		Resources: workspace.Resources(s.options.Resources),
	})
}
