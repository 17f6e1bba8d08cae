package piapi

import (
	"context"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace/config"
)

// trustEntry is a line of trust.json. Without a decision, the line is to go.
type trustEntry struct {
	Path     string `json:"path"`
	Decision *bool  `json:"decision"`
}

type trustOrder struct {
	AgentDir string `json:"agentDir"`
	trustEntry
}

func trustObject() protocol.Object {
	return protocol.Object{ // protocol: trust
		"needed": protocol.Pure(func(dir string) bool { return len(config.NeedsTrust(dir)) > 0 }),
		"saved": protocol.Func(func(_ context.Context, o trustOrder) (*trustEntry, error) {
			saved, err := config.SavedTrust(o.AgentDir, o.Path)
			if saved.Dir == "" {
				return nil, err
			}
			return &trustEntry{saved.Dir, &saved.Trusted}, err
		}),
		"save": protocol.Action(func(ctx context.Context, o trustOrder) error {
			if o.Decision == nil {
				return config.ForgetTrust(ctx, o.AgentDir, o.Path)
			}
			return config.SaveTrust(o.AgentDir, o.Path, config.Decision{Dir: o.Path, Trusted: *o.Decision})
		}),
	}
}
