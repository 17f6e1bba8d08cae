package harness

import (
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/workspace"
)

// door has this name so that embedding it exports no field.
type door = backstage.Door

// inside is the [backstage.Access] of a session.
type inside struct{ session *Session }

func (i inside) Workspace() *workspace.Workspace { return i.session.space.Load() }

func (i inside) SetVisit(visit backstage.Visit) { i.session.visit = visit }

func (i inside) ExpectStart() { i.session.startExpected.Store(true) }
