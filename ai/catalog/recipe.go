package catalog

import (
	"cmp"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/jsonx"
)

const (
	defaultContextWindow = 128_000
	defaultMaxTokens     = 16_384
)

// A recipe is the layers of one provider at one moment.
type recipe struct {
	id               string
	dir              string
	source           func() []ai.Model // may be nil
	file, registered Definition
}

func (r recipe) models() (models []*ai.Model) {
	if r.registered.Models != nil {
		return r.add(nil, r.registered.Models)
	}
	for _, m := range r.base() {
		m.Compat = jsonx.MergeObjects(m.Compat, r.file.Compat, r.registered.Compat)
		models = append(models, r.complete(m))
	}
	return r.add(models, r.file.Models)
}

// base returns the models below the definitions.
func (r recipe) base() []ai.Model {
	if r.source != nil && r.file.Models == nil {
		return r.source()
	}
	below, ok := builtin(r.id)
	if !ok {
		return nil
	}
	models := builtinModels(r.dir, r.id)
	for i := range models {
		m := &models[i]
		m.API = cmp.Or(m.API, below.API)
		m.BaseURL = cmp.Or(r.registered.BaseURL, r.file.BaseURL, m.BaseURL)
	}
	return models
}

// add appends defined models, each in place of any with the same id.
func (r recipe) add(models []*ai.Model, defined []ai.Model) []*ai.Model {
	places := map[string]int{}
	for i, model := range models {
		places[model.ID] = i
	}
	for _, m := range defined {
		if kind, ok := m.Extra["type"]; ok && string(kind) != `"chat"` {
			continue
		}
		model := r.complete(m, r.file, r.registered)
		if i, exists := places[m.ID]; exists {
			models[i] = model
		} else {
			places[m.ID] = len(models)
			models = append(models, model)
		}
	}
	return models
}

// complete fills what m leaves empty, puts its compat over that of defs, and applies its overrides.
func (r recipe) complete(m ai.Model, defs ...Definition) *ai.Model {
	provider := describe(r.id, r.file, r.registered)
	m.Provider = r.id
	m.Name = cmp.Or(m.Name, m.ID)
	m.API = cmp.Or(m.API, provider.API)
	m.BaseURL = cmp.Or(m.BaseURL, provider.BaseURL)
	m.ContextWindow = cmp.Or(m.ContextWindow, defaultContextWindow)
	m.MaxTokens = cmp.Or(m.MaxTokens, defaultMaxTokens)
	if len(m.Input) == 0 {
		m.Input = []string{"text"}
	}
	for _, def := range slices.Backward(defs) {
		m.Compat = jsonx.MergeObjects(def.Compat, m.Compat)
	}
	model := r.override(&m)
	model.Headers = nil // see [Catalog.Headers]
	return model
}

// override returns m with its overrides, or m itself. The user's file has the last word.
func (r recipe) override(m *ai.Model) *ai.Model {
	registered, file := r.registered.ModelOverrides[m.ID], r.file.ModelOverrides[m.ID]
	if registered == nil && file == nil {
		return m
	}
	var changed ai.Model
	original, err := jsonx.Marshal(m)
	if err != nil || jsonx.Unmarshal(jsonx.MergeObjects(original, registered, file), &changed) != nil {
		return m
	}
	changed.ID, changed.Provider = m.ID, m.Provider
	return &changed
}
