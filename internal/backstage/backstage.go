// Package backstage gives Tau's own commands and front ends the parts of a
// harness.Session that are no promise to users of the SDK.
package backstage

import (
	"context"

	"github.com/tau/tau/internal/jobs"
	"github.com/tau/tau/internal/workspace"
)

// Access is the inside of a session.
type Access interface {
	Workspace() *workspace.Workspace
	// Jobs returns the commands that go on after their calls.
	Jobs() *jobs.Table
	// SetVisit limits the session's life. Call it before the start.
	SetVisit(Visit)
	// ExpectStart makes input wait for the start, for a front end that starts the session on another goroutine.
	ExpectStart()
	// CacheWarming says what happens next to the provider's prompt cache. It is empty while warming is off.
	CacheWarming() string
	// Rehearse calls use while nothing else can happen in the session. It fails with harness.ErrBusy during a run.
	Rehearse(ctx context.Context, use func(context.Context, Rehearsal) error) error
}

// Door is what a session embeds. It adds no exported name to it, so only this package can open it.
type Door struct{ access Access }

// NewDoor returns the door to access.
func NewDoor(access Access) Door { return Door{access} }

func (d *Door) open() Access { return d.access }

// Session is a *harness.Session, which this package cannot import.
type Session interface{ open() Access }

// Of returns the inside of a session.
func Of(s Session) Access { return s.open() }

// Workspace returns a session's settings, credentials, models and resources.
func Workspace(s Session) *workspace.Workspace { return s.open().Workspace() }

// Visit is how much of a session's life extensions are told of. The lesser
// ones are for commands that only look at the set-up, and start no run.
type Visit int

// The visits.
const (
	VisitWhole Visit = iota // the start and the shutdown
	VisitStart              // no shutdown, at which some extensions commit or notify
	VisitNone               // neither: extensions only register what they add
)
