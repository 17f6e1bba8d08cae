package host

import (
	"context"
	"errors"
	"sync"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/protocol"
)

type pendingNamespace struct {
	ID          int      `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Aliases     []string `json:"aliases"`
}

type settledNamespace struct {
	ID      int    `json:"id"`
	Failure string `json:"failure"`
}

// namespaceMethods pass on pi.registerPendingNamespace. One that has failed stays announced, so that scripts learn why.
func (set *extensionSet) namespaceMethods() protocol.Object {
	var settlers sync.Map // by id, a func(failure string)
	announce := func(p pendingNamespace) {
		var outcome error
		settled := make(chan struct{})
		wait := func(ctx context.Context) error {
			select {
			case <-settled:
			case <-ctx.Done():
			}
			select {
			case <-settled:
				return outcome
			default:
				return ctx.Err()
			}
		}
		remove := set.api.RegisterNamespace(harness.Namespace{Name: p.Name, Description: p.Description, Aliases: p.Aliases, Wait: wait})
		settlers.Store(p.ID, func(failure string) {
			defer close(settled)
			if failure == "" {
				remove()
			} else {
				outcome = errors.New(failure)
			}
		})
	}
	settle := func(s settledNamespace) {
		if settler, ok := settlers.LoadAndDelete(s.ID); ok {
			settler.(func(string))(s.Failure)
		}
	}
	return protocol.Object{ // protocol: <registry>
		"pendingNamespace": protocol.Setter(announce),
		"settleNamespace":  protocol.Setter(settle),
	}
}
