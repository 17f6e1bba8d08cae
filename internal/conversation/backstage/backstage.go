// Package backstage lets package app reach the parts of a harness.Session that
// are no promise to users of the SDK. No other package imports it.
package backstage

import (
	"context"

	"github.com/tau/tau/internal/toolkit/jobs"
	"github.com/tau/tau/internal/workspace"
)

// Access is the inside of a session.
type Access interface {
	Workspace() *workspace.Workspace
	// Jobs returns the commands that go on after their calls.
	Jobs() *jobs.Table
	// SetPurpose must be called before the start.
	SetPurpose(Purpose)
	// ExpectStart makes input wait for the start, for a front end that starts the session on another goroutine.
	ExpectStart()
	// AwaitExtensions waits until they have registered what they add.
	AwaitExtensions(context.Context) error
	// CacheWarming says what happens next to the provider's prompt cache. It is empty while warming is off.
	CacheWarming() string
	// BudgetStop returns why a limit has stopped a run since the user last asked for anything, or nil.
	BudgetStop() error
}

// Holder is what a session embeds. Its one method is not exported, so only this package can call it.
type Holder struct{ access Access }

// Hold returns a holder of access.
func Hold(access Access) Holder { return Holder{access} }

func (h *Holder) open() Access { return h.access }

// Session is a *harness.Session, which this package cannot import.
type Session interface{ open() Access }

// Of returns the inside of a session.
func Of(s Session) Access { return s.open() }

// Workspace returns a session's settings, credentials, models and resources.
func Workspace(s Session) *workspace.Workspace { return s.open().Workspace() }

// Purpose is what a session was opened for. It decides how much extensions hear of the session's life.
type Purpose int

// The purposes. Only a session that is opened to run starts runs.
const (
	ToRun     Purpose = iota // Extensions hear of the start and the shutdown.
	ToInspect                // They do not hear of the shutdown, at which some of them commit or notify.
	ToList                   // They hear of neither, and only register what they add.
)
