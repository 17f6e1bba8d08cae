package host

import (
	"context"
	"iter"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace/auth"
)

// providers registers an extension set's providers and virtual models; see ts/pi-coding-agent/providers.ts.
type providers struct {
	workspaceOf WorkspaceOf
	api         *harness.API

	mu   sync.Mutex
	byID map[string]*providerState
}

// providerState is all that was registered under one id. The catalogue can only
// drop a provider whole, so every change is replayed from this.
type providerState struct {
	definition *catalog.Definition
	stream     ai.Provider
	account    *auth.Account
	virtual    []*virtualModel
}

type providerConfig struct {
	ID         string             `json:"id"`
	Definition catalog.Definition `json:"definition"`
	// Object has the method "stream" if Streams is set, and those of an account if Account names one.
	Object  string `json:"object"`
	Streams bool   `json:"streams"`
	Account string `json:"account"`
}

func (p *providers) object(l *link) protocol.Object {
	return protocol.Object{ // protocol: <registry>
		"provider": protocol.Action(func(_ context.Context, c providerConfig) error {
			return p.change(c.ID, func(state *providerState) { state.configure(l.Conn, c) })
		}),
		"removeProvider": protocol.Action(func(_ context.Context, id string) error {
			return p.change(id, func(state *providerState) { *state = providerState{virtual: state.virtual} })
		}),
		"virtualModel": protocol.Action(func(_ context.Context, model *virtualModel) error {
			model.link = l
			return p.change(model.Provider, func(state *providerState) { state.virtual = append(state.without(model.ID), model) })
		}),
		"removeVirtualModel": protocol.Action(func(_ context.Context, ref piapi.ModelRef) error {
			return p.change(ref.Provider, func(state *providerState) { state.virtual = state.without(ref.ID) })
		}),
	}
}

// change applies an edit, or leaves the provider as it was if the result is not valid.
func (p *providers) change(id string, edit func(*providerState)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var before providerState
	if known := p.byID[id]; known != nil {
		before = *known
	}
	after := before
	edit(&after)
	if err := p.install(id, &after); err != nil {
		_ = p.install(id, &before) // it was valid
		return err
	}
	if p.byID == nil {
		p.byID = map[string]*providerState{}
	}
	p.byID[id] = &after
	return nil
}

func (p *providers) install(id string, state *providerState) error {
	p.api.UnregisterProvider(id)
	if state.definition != nil {
		if err := p.api.RegisterProvider(id, *state.definition, state.stream); err != nil {
			return err
		}
	}
	if state.account != nil {
		p.workspaceOf(p.api.Session()).Auth.RegisterAccount(id, *state.account)
	}
	return installVirtual(p.api, p.workspaceOf(p.api.Session()), id, state)
}

func (s *providerState) configure(conn *protocol.Conn, c providerConfig) {
	s.definition, s.stream, s.account = &c.Definition, nil, nil
	if c.Streams {
		s.stream = ai.ProviderFunc(func(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
			return piapi.StreamForeign(ctx, conn, c.Object+".stream", req)
		})
	}
	if c.Account != "" {
		s.account = foreignAccount(conn, c.Object, c.Account)
	}
}

func foreignAccount(conn *protocol.Conn, object, name string) *auth.Account {
	return &auth.Account{
		Name: name,
		Login: func(ctx context.Context, ui auth.UI) (credential auth.Credential, err error) {
			user, remove := conn.Expose(protocol.Object{"ask": protocol.Func(ui.Ask), "show": protocol.Setter(ui.Show)}) // protocol: <login>
			defer remove()
			err = conn.Call(ctx, object+".login", user, &credential)
			return credential, err
		},
		Refresh: func(ctx context.Context, old auth.Credential) (credential auth.Credential, err error) {
			err = conn.Call(ctx, object+".refresh", old, &credential)
			return credential, err
		},
		Grant: func(ctx context.Context, credential auth.Credential) (grant auth.Grant, err error) {
			err = conn.Call(ctx, object+".grant", credential, &grant)
			return grant, err
		},
	}
}
