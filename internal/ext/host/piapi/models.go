package piapi

import (
	"context"
	"encoding/json"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/conversation/compact"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/session"
)

// Models returns the object behind a ModelRegistry: the models and credentials of a workspace, and requests through provider.
func Models(conn *protocol.Conn, space func() *workspace.Workspace, provider ai.Provider) protocol.Object {
	return protocol.Object{ // protocol: <models>
		"all":       protocol.Getter(func() []*ai.Model { return space().Catalog.All(nil) }),
		"available": protocol.Getter(func() []*ai.Model { return space().Auth.Available() }),
		"find":      protocol.Pure(func(ref ModelRef) *ai.Model { return space().Catalog.Find(ref.Provider, ref.ID) }),
		"status": protocol.Pure(func(id string) authStatus {
			status := space().Auth.Status(id)
			known, _ := space().Catalog.Provider(id)
			return authStatus{status.Ready, string(status.Origin), status.Label, status.OAuth, known.Name}
		}),
		"credential": protocol.Pure(func(id string) *auth.Credential {
			if credential, saved := space().Auth.Saved(id); saved {
				return &credential
			}
			return nil
		}),
		"grant": protocol.Func(func(ctx context.Context, model ai.Model) (auth.Grant, error) {
			return space().Auth.Resolve(ctx, &model)
		}),
		"check":   protocol.Action(func(context.Context, protocol.None) error { return space().ModelsProblem() }),
		"refresh": protocol.Setter(func(struct{}) { space().Auth.Reload() }),
		"settle":  protocol.Setter(func(protocol.None) { space().Auth.Close() }),
		"stream":  Stream(conn, provider),
	}
}

type authStatus struct {
	Configured bool   `json:"configured"`
	Source     string `json:"source"`
	Label      string `json:"label"`
	OAuth      bool   `json:"oauth"`
	Name       string `json:"name"`
}

// compaction is a request to summarize, as Pi's compact function takes it.
type compaction struct {
	Preparation  compact.Preparation `json:"preparation"`
	Instructions string              `json:"instructions"`
	Request
}

func (r *Request) summarizer(conn *protocol.Conn, provider ai.Provider) compact.Summarizer {
	return compact.Summarizer{Model: r.Model, Complete: func(ctx context.Context, messages []ai.Message, maxTokens int) (*ai.AssistantMessage, error) {
		options := r.options(conn)
		options.MaxTokens = maxTokens
		return ai.Complete(ctx, provider, &ai.Request{Model: r.Model, Messages: messages, Options: options}), nil
	}}
}

func summarizeWith(conn *protocol.Conn, provider ai.Provider) protocol.Typed[compaction, *session.Compaction] {
	return protocol.Func(func(ctx context.Context, c compaction) (*session.Compaction, error) {
		return c.summarizer(conn, provider).Compact(ctx, &c.Preparation, c.Instructions)
	})
}

// branch is a request to summarize the entries that a move leaves behind.
type branch struct {
	Entries       []json.RawMessage `json:"entries"`
	Instructions  string            `json:"customInstructions"`
	Replace       bool              `json:"replaceInstructions"`
	ReserveTokens int               `json:"reserveTokens"`
	Request
}

func summarizeBranchWith(conn *protocol.Conn, provider ai.Provider) protocol.Typed[branch, *session.BranchSummary] {
	return protocol.Func(func(ctx context.Context, b branch) (*session.BranchSummary, error) {
		left, err := readEntries(ctx, b.Entries)
		if err != nil {
			return nil, err
		}
		options := compact.BranchOptions{Instructions: b.Instructions, Replace: b.Replace, ReserveTokens: b.ReserveTokens}
		return b.summarizer(conn, provider).Branch(ctx, left, options)
	})
}
