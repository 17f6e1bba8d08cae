package catalog

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// FindOrAssume is Find, but describes an id that a known provider does not list
// after the most similar one that it does, and marks that in [ai.Model.Guessed].
// Providers add models faster than lists follow.
func (c *Catalog) FindOrAssume(provider, id string) *ai.Model {
	if model := c.Find(provider, id); model != nil || id == "" {
		return model
	}
	r, guess := c.guess(c.spelling(provider), norm.NFC.String(id))
	if model := r.complete(guess, r.file, r.registered); model.API != "" {
		return model
	}
	return nil
}

func (c *Catalog) guess(provider, id string) (recipe, ai.Model) {
	c.mu.Lock()
	r := c.recipe(provider)
	c.mu.Unlock()
	return r, assume(id, c.Models(provider), describe(provider, r.file, r.registered))
}

// supplemented returns what the supplement has for a provider.
func (c *Catalog) supplemented(provider string) []ai.Model {
	c.mu.Lock()
	supplement := c.supplement
	c.mu.Unlock()
	if p, known := c.Provider(provider); known && supplement != nil {
		return supplement(p)
	}
	return nil
}

// supplied returns a model from the supplement, or nil.
func (c *Catalog) supplied(provider, id string, same func(a, b string) bool) *ai.Model {
	models := c.supplemented(provider)
	if i := slices.IndexFunc(models, func(m ai.Model) bool { return same(m.ID, id) }); i >= 0 && id != "" {
		return c.withGuesses(provider, models[i])
	}
	return nil
}

// withSupplied adds the supplement's models to those that a provider lists. A list
// that the user or an extension wrote, or that a server of the user's gave, is whole.
func (c *Catalog) withSupplied(provider string) []*ai.Model {
	models := c.Models(provider)
	c.mu.Lock()
	r := c.recipe(provider)
	c.mu.Unlock()
	if _, isBuiltin := builtin(provider); r.source != nil || r.registered.Models != nil || r.file.Models != nil && !isBuiltin {
		return models
	}
	for _, m := range c.supplemented(provider) {
		if m.ID != "" && !slices.ContainsFunc(models, func(other *ai.Model) bool { return other.ID == m.ID }) {
			models = append(models, c.withGuesses(provider, m))
		}
	}
	return models
}

// withGuesses completes a model of the supplement with guesses for what that does not know.
func (c *Catalog) withGuesses(provider string, m ai.Model) *ai.Model {
	p, _ := c.Provider(provider)
	r, guess := c.guess(provider, m.ID)
	if m.API == "" { // only a full definition names the protocol
		m.API, m.BaseURL, m.ThinkingLevelMap = guess.API, guess.BaseURL, guess.ThinkingLevelMap
		m.Compat = jsonx.MergeObjects(guess.Compat, m.Compat)
	} else {
		m = r.located(m)
	}
	if p.BaseURL == "" { // each model has an address of its own
		m.BaseURL = cmp.Or(m.BaseURL, guess.BaseURL)
	}
	if m.Guessed.MaxTokens {
		m.MaxTokens = min(cmp.Or(guess.MaxTokens, defaultMaxTokens), m.ContextWindow/2)
	}
	if m.Guessed.Reasoning {
		m.Reasoning, m.Guessed.Reasoning = guess.Reasoning, guess.Guessed.Reasoning
	}
	if m.Guessed.Input {
		m.Input = guess.Input
	}
	return r.completeBase(m)
}

// assume takes the more from the closest listed model, the closer it is. It never takes a price.
func assume(id string, listed []*ai.Model, provider Provider) ai.Model {
	// Where a protocol needs a limit on output, one that is too high fails every request.
	const safeMaxTokens = 32_000
	m := ai.Model{ID: id, Guessed: ai.Guesses{ContextWindow: true, MaxTokens: true, Cost: true, Reasoning: true, Input: true}}
	if len(listed) == 0 {
		return m
	}
	name := bareName(id)
	if i := slices.IndexFunc(listed, func(other *ai.Model) bool { return bareName(other.ID) == name }); i >= 0 {
		twin := *listed[i]
		twin.ID, twin.Name, twin.Cost, twin.Guessed = id, "", ai.Prices{}, ai.Guesses{ContextWindow: true, MaxTokens: true, Cost: true}
		return twin
	}
	shared := func(other *ai.Model) int { return commonPrefix(name, bareName(other.ID)) }
	closest := slices.MinFunc(listed, func(a, b *ai.Model) int { return cmp.Or(shared(b)-shared(a), preference(a, b)) })
	_, base := path.Split(name)
	// The names agree in all that comes before the first character of a kind.
	agreesUpTo := func(kind func(rune) bool) bool {
		end := strings.IndexFunc(base, kind)
		return end > 0 && shared(closest) >= len(name)-len(base)+end
	}
	sameFamily := agreesUpTo(func(r rune) bool { return !unicode.IsLetter(r) })
	if !sameFamily {
		closest = listed[0]
	}
	m.Reasoning, m.Input = closest.Reasoning, closest.Input
	if sameFamily || provider.API == "" || provider.BaseURL == "" {
		m.API, m.BaseURL, m.Compat = closest.API, closest.BaseURL, closest.Compat
	}
	if agreesUpTo(unicode.IsDigit) {
		m.ThinkingLevelMap, m.ContextWindow, m.MaxTokens = maps.Clone(closest.ThinkingLevelMap), closest.ContextWindow, min(closest.MaxTokens, safeMaxTokens)
		delete(m.ThinkingLevelMap, ai.ThinkingOff) // it is the level that leaves thinking to the server
	}
	// Google has left the version out of ids only since all of its models think.
	if strings.HasPrefix(base, "gemini-") && !strings.ContainsFunc(base, unicode.IsDigit) && m.Reasoning {
		m.Guessed.Reasoning = false
	}
	return m
}

// bareName returns an id without Bedrock's prefixes and without a date:
// "claude-haiku-4-5" for "us.anthropic.claude-haiku-4-5-20251001-v1:0".
func bareName(id string) string {
	name := strings.ToLower(id)
	if version := strings.IndexFunc(name, unicode.IsDigit); version > 0 {
		name = name[strings.LastIndexByte(name[:version], '.')+1:]
	}
	if before, date, found := strings.Cut(name, "-202"); found && date != "" && unicode.IsDigit(rune(date[0])) {
		return before
	}
	return name
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
