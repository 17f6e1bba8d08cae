package workspace

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/internal/base/environ"
)

// Protocols returns the built-in protocols and more, which find a cloud's region, project and the like in env.
func Protocols(env *environ.Env, more ...provider.Protocol) ai.Provider {
	protocols := provider.New(more...)
	return ai.ProviderFunc(func(ctx context.Context, request *ai.Request) iter.Seq[ai.Event] {
		req := *request
		req.Env = env.With(req.Env).Added()
		return protocols.Stream(ctx, &req)
	})
}

// AddProvider registers an extension's provider. If stream is not nil, it
// serves the provider's models in place of the built-in protocols.
func (w *Workspace) AddProvider(id string, definition catalog.Definition, stream ai.Provider) error {
	if err := w.Catalog.Register(id, definition); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if stream != nil || w.added[id] == nil {
		w.added[id] = stream
	}
	return nil
}

// RemoveProvider undoes [Workspace.AddProvider], and the account that went with it.
func (w *Workspace) RemoveProvider(id string) {
	w.Catalog.Unregister(id)
	w.Auth.UnregisterAccount(id)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.added, id)
}

// ForgetProviders removes every provider that was added.
func (w *Workspace) ForgetProviders() {
	w.mu.Lock()
	added := w.added
	w.added = map[string]ai.Provider{}
	w.mu.Unlock()
	for id := range added {
		w.RemoveProvider(id)
	}
}

// Stream is an [ai.Provider] for every model of the catalogue. It adds
// credentials, and the settings that the request leaves open.
func (w *Workspace) Stream(ctx context.Context, request *ai.Request) iter.Seq[ai.Event] {
	return func(yield func(ai.Event) bool) {
		req := *request
		w.applySettings(&req)
		w.mu.Lock()
		stream := w.added[req.Model.Provider]
		w.mu.Unlock()
		if stream == nil {
			stream = w.wire
		}
		w.Auth.Send(ctx, notingCredentials{stream, w}, &req)(yield)
	}
}

// ExpectRequest opens the connection that a request to a model will use; see
// [provider.Connect]. An extension's provider may send its requests elsewhere, and so gets none.
func (w *Workspace) ExpectRequest(model *ai.Model) {
	if model == nil || w.Env.IsOn("PI_OFFLINE") {
		return
	}
	w.mu.Lock()
	_, added := w.added[model.Provider]
	w.mu.Unlock()
	if !added && w.Auth.Has(model.Provider) {
		provider.Connect(model)
	}
}

// Encode takes a request as far as its OnPayload, which must fail it. It looks
// up no credentials. For an extension's own protocol, which might send the
// request regardless, it does nothing.
func (w *Workspace) Encode(ctx context.Context, request *ai.Request) {
	w.mu.Lock()
	own := w.added[request.Model.Provider] != nil
	w.mu.Unlock()
	if !own {
		req := *request
		w.applySettings(&req)
		req.APIKey = "unused"
		ai.Complete(ctx, w.wire, &req)
	}
}

// APIKey returns a provider's key or access token. It may run a command or refresh a sign-in.
func (w *Workspace) APIKey(ctx context.Context, provider string) (string, error) {
	grant, err := w.Auth.Resolve(ctx, &ai.Model{Provider: provider})
	return grant.APIKey, err
}

func (w *Workspace) applySettings(req *ai.Request) {
	settings := w.Settings.Get()
	req.IdleTimeout = cmp.Or(req.IdleTimeout, settings.Retry.Provider.Timeout.Duration(), settings.HTTPIdleTimeout.Duration())
	req.CacheRetention = cmp.Or(req.CacheRetention, w.Env.Get("PI_CACHE_RETENTION"))
	if req.ThinkingBudgets == nil {
		req.ThinkingBudgets = settings.ThinkingBudgets
	}
	if settings.Images.BlockImages {
		// Providers put a note in the place of each image for a model that cannot see.
		blind := *req.Model
		blind.Input = slices.DeleteFunc(slices.Clone(blind.Input), func(kind string) bool { return kind == "image" })
		req.Model = &blind
	}
}
