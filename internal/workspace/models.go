package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/workspace/modeldata"
)

// The waits for a provider's list of models. The first is short because it holds up a start.
const (
	learnTimeout   = 3 * time.Second
	refreshTimeout = 30 * time.Second
)

func (w *Workspace) openCatalog() {
	w.Catalog, w.supplement = catalog.New(modeldata.Dir()), modeldata.NewSupplement(w.AgentDir)
	w.Catalog.SetSupplement(w.supplement.Models)
}

// Learn returns a model that no list has with the figures that its provider
// gives for it. Any other model, and one that the provider does not describe, is returned as it is.
func (w *Workspace) Learn(ctx context.Context, model *ai.Model) *ai.Model {
	if model == nil || !model.Guessed.Any() {
		return model
	}
	provider, _ := w.Catalog.Provider(model.Provider)
	if w.Catalog.Find(model.Provider, model.ID) == nil && !w.supplement.HasAsked(provider, model.ID) {
		_, _ = w.askForModels(ctx, model, learnTimeout) // the user is told what remains a guess
	}
	return cmp.Or(w.Catalog.Find(model.Provider, model.ID), model)
}

// RefreshModels downloads the newest lists, and asks each provider with
// credentials for its own. It reports each step that gave models, and returns the failures.
func (w *Workspace) RefreshModels(ctx context.Context, report func(string)) (failures []error) {
	npm := w.Settings.Get().NPMCommand
	if len(npm) == 0 || filepath.Base(npm[len(npm)-1]) != "npm" {
		npm = []string{"npm"} // only npm can download a package without installing it
	}
	if count, err := modeldata.Generate(ctx, npm, "latest", modeldata.Dir()); err != nil {
		failures = append(failures, fmt.Errorf("the lists of models stay as they were: %w", err))
	} else {
		report(fmt.Sprintf("The lists from %s now have %d models", modeldata.Package, count))
	}
	for _, provider := range w.Catalog.Providers() {
		model := w.Catalog.Default(func(id string) bool { return id == provider.ID && w.Auth.Has(id) })
		if model == nil {
			continue
		}
		if count, err := w.askForModels(ctx, model, refreshTimeout); err != nil {
			failures = append(failures, fmt.Errorf("cannot ask %s for its models: %w", provider.ID, err))
		} else if count > 0 {
			report(fmt.Sprintf("%s gave the limits of %d models", provider.ID, count))
		}
	}
	return failures
}

// askForModels asks the server of a model, with the credentials that a request for the model would have.
func (w *Workspace) askForModels(ctx context.Context, model *ai.Model, timeout time.Duration) (int, error) {
	w.mu.Lock()
	ownProtocol := w.added[model.Provider] != nil
	w.mu.Unlock()
	if ownProtocol || !modeldata.CanAsk(model) {
		return 0, nil
	}
	req := &ai.Request{Model: model}
	if err := w.Auth.Authorize(ctx, req); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	provider, _ := w.Catalog.Provider(model.Provider)
	return w.supplement.Ask(ctx, provider, req)
}
