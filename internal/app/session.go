// Package app is the layer between the Go SDK and the front ends. It builds a
// session with everything that the tau command links, and hands out the parts
// of it that are no promise to users of the SDK.
package app

import (
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/conversation/backstage"
	"github.com/tau/tau/internal/conversation/supervise"
	"github.com/tau/tau/internal/ext/host"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/toolkit/jobs"
	"github.com/tau/tau/internal/workspace"
)

// Session is a session as Tau's own commands and front ends see it.
type Session struct {
	*harness.Session
	host *host.Host // nil for a session that was only wrapped
	// serve is set before the extensions load, and is never changed after that.
	serve func(*protocol.Conn)
}

// Wrap returns the Session for one that was made with package harness alone.
func Wrap(s *harness.Session) *Session { return &Session{Session: s} }

// WorkspaceOf is [Session.Workspace] for the packages below this one, which are given it where they need it.
func WorkspaceOf(s *harness.Session) *workspace.Workspace { return backstage.Workspace(s) }

// Workspace returns the settings, credentials, models and resources. A move to
// another folder replaces it, so ask again each time and do not keep the result.
func (s *Session) Workspace() *workspace.Workspace { return backstage.Workspace(s.Session) }

// Jobs returns the commands that go on after their tool calls have returned.
func (s *Session) Jobs() *jobs.Table { return backstage.Of(s.Session).Jobs() }

// CacheWarming says what happens next to the provider's prompt cache. It is empty while warming is off.
func (s *Session) CacheWarming() string { return backstage.Of(s.Session).CacheWarming() }

// OutOfTurns reports whether the limit on turns has stopped a run since the user last asked for anything.
func (s *Session) OutOfTurns() bool {
	return errors.Is(backstage.Of(s.Session).BudgetStop(), supervise.ErrOutOfTurns)
}

// AwaitDialogs is [host.Host.AwaitDialogs].
func (s *Session) AwaitDialogs(ctx context.Context) { s.host.AwaitDialogs(ctx) }

// ExpectStart makes input wait for the start instead of failing. It is for a
// front end that calls Start on another goroutine.
func (s *Session) ExpectStart() { backstage.Of(s.Session).ExpectStart() }

// AwaitExtensions waits until they have registered their commands, tools and flags.
func (s *Session) AwaitExtensions(ctx context.Context) error {
	return backstage.Of(s.Session).AwaitExtensions(ctx)
}

// InspectOnly is for a session that is opened to be looked at. It refuses to
// run, and extensions hear of its start but not of its shutdown, at which some
// of them commit or notify. Call it before Start.
func (s *Session) InspectOnly() { backstage.Of(s.Session).SetPurpose(ToInspect) }

// ServeExtensions has serve called for each new process of TypeScript extensions, before any
// of them runs there, so that a front end can offer them objects of its own. Call it before Start.
func (s *Session) ServeExtensions(serve func(*protocol.Conn)) { s.serve = serve }

// Node returns the Node that runs the TypeScript extensions, or "" for Tau's own runtime.
func (s *Session) Node() string { return s.host.Node() }
