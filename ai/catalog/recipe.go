package catalog

import (
	"cmp"
	"encoding/json"
	"slices"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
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

// An entry is a listed model, which is decoded when it is first needed.
type entry struct {
	id, name string
	model    func() *ai.Model
}

func (r recipe) entries() (entries []entry) {
	if r.registered.Models != nil {
		entries = r.add(nil, r.registered.Models)
	} else {
		entries = r.add(r.base(), r.file.Models)
	}
	for i, e := range entries {
		if overrideOf(r.file, e.id) != nil || overrideOf(r.registered, e.id) != nil {
			entries[i].name = e.model().Name
		}
	}
	return entries
}

// base returns the models below the definitions.
func (r recipe) base() (entries []entry) {
	if r.source != nil && r.file.Models == nil {
		for _, m := range r.source() {
			entries = append(entries, entry{m.ID, m.Name, sync.OnceValue(func() *ai.Model { return r.completeBase(m) })})
		}
		return entries
	}
	if _, ok := builtin(r.id); !ok {
		return nil
	}
	for _, row := range builtinRows(r.dir, r.id) {
		entries = append(entries, entry{row.id, row.name, sync.OnceValue(func() *ai.Model {
			m := ai.Model{ID: row.id}
			_ = jsonx.Unmarshal([]byte(row.json), &m) // the generator encoded it from the same types
			return r.completeBase(r.located(m))
		})})
	}
	return entries
}

// located gives a model from a list its protocol and its address.
func (r recipe) located(m ai.Model) ai.Model {
	below, _ := builtin(r.id)
	m.API = cmp.Or(m.API, below.API)
	m.BaseURL = cmp.Or(r.registered.BaseURL, r.file.BaseURL, builtinAddress(r.id, m.API))
	return m
}

// completeBase completes a model that lies below the definitions, so that their compat wins over its own.
func (r recipe) completeBase(m ai.Model) *ai.Model {
	m.Compat = jsonx.MergeObjects(m.Compat, r.file.Compat, r.registered.Compat)
	return r.complete(m)
}

// add appends defined models, each in place of any with the same id.
func (r recipe) add(entries []entry, defined []ai.Model) []entry {
	if len(defined) == 0 {
		return entries
	}
	places := map[string]int{}
	for i, e := range entries {
		places[e.id] = i
	}
	for _, m := range defined {
		if kind, ok := m.Extra["type"]; ok && string(kind) != `"chat"` {
			continue
		}
		e := entry{m.ID, m.Name, sync.OnceValue(func() *ai.Model { return r.complete(m, r.file, r.registered) })}
		if i, exists := places[m.ID]; exists {
			entries[i] = e
		} else {
			places[m.ID] = len(entries)
			entries = append(entries, e)
		}
	}
	return entries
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
	registered, file := overrideOf(r.registered, m.ID), overrideOf(r.file, m.ID)
	if registered == nil && file == nil {
		return m
	}
	var changed ai.Model
	original, err := jsonx.Marshal(m)
	if err != nil || jsonx.Unmarshal(jsonx.MergeObjects(original, registered, file), &changed) != nil {
		return m
	}
	changed.ID, changed.Provider = m.ID, m.Provider
	var stated map[string]json.RawMessage
	_ = jsonx.Unmarshal(jsonx.MergeObjects(registered, file), &stated) // both were decoded just now
	for name, guessed := range map[string]*bool{
		"contextWindow": &changed.Guessed.ContextWindow, "maxTokens": &changed.Guessed.MaxTokens,
		"cost": &changed.Guessed.Cost, "reasoning": &changed.Guessed.Reasoning, "input": &changed.Guessed.Input,
	} {
		*guessed = *guessed && stated[name] == nil
	}
	return &changed
}

func overrideOf(def Definition, id string) json.RawMessage {
	if override, ok := def.ModelOverrides[id]; ok || isASCII(id) {
		return override
	}
	for other, override := range def.ModelOverrides {
		if sameID(other, id) {
			return override
		}
	}
	return nil
}
