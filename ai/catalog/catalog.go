// Package catalog knows which models exist, and finds them by name.
//
// A provider is made of up to three layers: what is built in, the user's
// models.json, and a definition that a program registers. Each model is
// decoded when it is first asked for. The package uses no network and
// resolves no credential.
package catalog

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/tau/tau/ai"
)

// Provider is what the layers say about a provider.
type Provider struct {
	ID      string
	Name    string
	API     string
	BaseURL string
	// APIKey is as it was written: a key, text with $VARIABLES, or a !command.
	APIKey string
	// KeyVariable names the environment variable in which a key is customary.
	KeyVariable string
	// AuthHeader asks for the key as a bearer token, whatever the API's custom.
	AuthHeader bool
}

// A Catalog is a set of providers and their models. It is safe for concurrent
// use. The models that it returns are shared, and must not be changed.
type Catalog struct {
	dir string

	mu         sync.Mutex
	file       layer
	registered layer
	sources    map[string]func() []ai.Model
	supplement func(Provider) []ai.Model
	models     map[string]func() []entry // each runs once, without mu
}

// A layer holds definitions in the order in which they were given.
type layer struct {
	ids  []string
	byID map[string]Definition
}

// New returns the built-in providers. Lists of models in dir, as
// `tau update --models` writes them, replace the built-in ones; dir may be empty.
func New(dir string) *Catalog {
	return &Catalog{
		dir:        dir,
		registered: layer{byID: map[string]Definition{}},
		sources:    map[string]func() []ai.Model{},
		models:     map[string]func() []entry{},
	}
}

// Register lays def over a provider, or adds one. If def has models, they
// replace all others. What it leaves empty stays as an earlier call set it.
func (c *Catalog) Register(id string, def Definition) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	earlier, known := c.registered.byID[id]
	def = def.over(earlier)
	if err := def.check(describe(id, c.file.byID[id])); err != nil {
		return err
	}
	if !known {
		c.registered.ids = append(c.registered.ids, id)
	}
	c.registered.byID[id] = def
	delete(c.models, id)
	return nil
}

// Unregister undoes every [Catalog.Register] of a provider.
func (c *Catalog) Unregister(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.registered.ids = slices.DeleteFunc(c.registered.ids, func(other string) bool { return other == id })
	delete(c.registered.byID, id)
	delete(c.models, id)
}

// SetSource replaces the built-in models of a provider by those that list
// returns. It is called at most once, when the models are first needed, and not
// at all if a definition lists models.
func (c *Catalog) SetSource(id string, list func() []ai.Model) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sources[id] = sync.OnceValue(list)
	delete(c.models, id)
}

// SetSupplement names where to look for an id that a provider does not list.
// list is called only then, and by [Catalog.All]. What it does not know of a model, it marks as guessed.
func (c *Catalog) SetSupplement(list func(Provider) []ai.Model) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.supplement = list
}

// Providers returns the built-in providers, then those of the file, then the registered ones.
func (c *Catalog) Providers() []Provider {
	c.mu.Lock()
	defer c.mu.Unlock()
	ids := make([]string, len(builtins))
	for i := range builtins {
		ids[i] = builtins[i].id
	}
	for _, id := range slices.Concat(c.file.ids, c.registered.ids) {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	providers := make([]Provider, len(ids))
	for i, id := range ids {
		providers[i] = describe(id, c.file.byID[id], c.registered.byID[id])
	}
	return providers
}

// Provider returns a provider, and whether it is known.
func (c *Catalog) Provider(id string) (Provider, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	file, inFile := c.file.byID[id]
	registered, isRegistered := c.registered.byID[id]
	_, isBuiltin := builtin(id)
	return describe(id, file, registered), isBuiltin || inFile || isRegistered
}

func describe(id string, defs ...Definition) Provider {
	p, _ := builtin(id)
	for _, def := range defs {
		p.Name = cmp.Or(def.Name, p.Name)
		p.API = cmp.Or(def.API, p.API)
		p.BaseURL = cmp.Or(def.BaseURL, p.BaseURL)
		p.APIKey = cmp.Or(def.APIKey, p.APIKey)
		p.AuthHeader = def.AuthHeader || p.AuthHeader
	}
	return p
}

// Models returns the models of a provider. The first is its default.
func (c *Catalog) Models(provider string) (models []*ai.Model) {
	for _, e := range c.entries(provider) {
		models = append(models, e.model())
	}
	return models
}

func (c *Catalog) entries(provider string) []entry {
	c.mu.Lock()
	entries, ok := c.models[provider]
	if !ok {
		entries = sync.OnceValue(c.recipe(provider).entries)
		c.models[provider] = entries
	}
	c.mu.Unlock()
	return entries()
}

// recipe needs c.mu.
func (c *Catalog) recipe(id string) recipe {
	return recipe{id: id, dir: c.dir, source: c.sources[id], file: c.file.byID[id], registered: c.registered.byID[id]}
}

// All returns the models of the providers that usable accepts, with those of the supplement. A nil usable accepts all.
func (c *Catalog) All(usable func(provider string) bool) (models []*ai.Model) {
	for _, p := range c.Providers() {
		if usable == nil || usable(p.ID) {
			models = append(models, c.withSupplied(p.ID)...)
		}
	}
	return models
}

// Default returns the default model of the first provider that usable accepts, or nil.
func (c *Catalog) Default(usable func(provider string) bool) *ai.Model {
	for _, p := range c.Providers() {
		if usable(p.ID) {
			if entries := c.entries(p.ID); len(entries) > 0 {
				return entries[0].model()
			}
		}
	}
	return nil
}

// Find returns the model with exactly this provider and id, from the
// provider's list or else from the supplement, or nil.
func (c *Catalog) Find(provider, id string) *ai.Model {
	provider = c.spelling(provider)
	if model := c.listed(provider, id, sameID); model != nil {
		return model
	}
	return c.supplied(provider, id, sameID)
}

func (c *Catalog) listed(provider, id string, same func(a, b string) bool) *ai.Model {
	for _, e := range c.entries(provider) {
		if same(e.id, id) {
			return e.model()
		}
	}
	return nil
}

// Headers returns the headers that definitions give a model, as they were
// written. They often hold secrets, which is why they are not in the model.
func (c *Catalog) Headers(model *ai.Model) map[string]string {
	c.mu.Lock()
	r := c.recipe(model.Provider)
	c.mu.Unlock()
	headers := map[string]string{}
	maps.Copy(headers, r.file.Headers)
	maps.Copy(headers, r.registered.Headers)
	for _, def := range []Definition{r.file, r.registered} {
		for i := range def.Models {
			if def.Models[i].ID == model.ID {
				maps.Copy(headers, def.Models[i].Headers)
			}
		}
	}
	maps.Copy(headers, r.override(&ai.Model{ID: model.ID}).Headers)
	return headers
}
