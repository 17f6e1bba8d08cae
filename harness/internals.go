package harness

import (
	"context"

	"github.com/tau/tau/internal/conversation/backstage"
	"github.com/tau/tau/internal/toolkit/jobs"
	"github.com/tau/tau/internal/workspace"
)

// internals has a name of its own so that embedding it exports no field.
type internals = backstage.Holder

// access is the [backstage.Access] of a session.
type access struct{ session *Session }

func (a access) Workspace() *workspace.Workspace { return a.session.workspace() }

func (a access) Jobs() *jobs.Table { return a.session.jobs.Table }

func (a access) SetPurpose(purpose backstage.Purpose) { a.session.user.purpose = purpose }

func (a access) AwaitExtensions(ctx context.Context) error {
	_, err := a.session.loader.loadedRegistry(ctx)
	return err
}

func (a access) ExpectStart() { a.session.user.startExpected.Store(true) }

func (a access) BudgetStop() error { return a.session.budget.Enforced() }
