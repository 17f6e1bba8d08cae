package catalog

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tau/tau/ai"
)

// FindOrAssume is Find, but describes an id that a known provider does not list
// after the most similar one that it does. Providers add models faster than lists follow.
func (c *Catalog) FindOrAssume(provider, id string) *ai.Model {
	if model := c.Find(provider, id); model != nil || id == "" {
		return model
	}
	c.mu.Lock()
	r := c.recipe(provider)
	c.mu.Unlock()
	assumed := assume(id, c.Models(provider), describe(provider, r.file, r.registered))
	if model := r.complete(assumed, r.file, r.registered); model.API != "" {
		return model
	}
	return nil
}

// assume takes the more from the closest listed model, the closer it is.
func assume(id string, listed []*ai.Model, provider Provider) ai.Model {
	// A limit on output that is too high fails every request, and an older model's may be lower.
	const safeMaxTokens = 32_000
	m, name := ai.Model{ID: id}, bareName(id)
	if len(listed) == 0 {
		return m
	}
	if i := slices.IndexFunc(listed, func(other *ai.Model) bool { return bareName(other.ID) == name }); i >= 0 {
		m = *listed[i]
		m.ID, m.Name = id, ""
		return m
	}
	shared := func(other *ai.Model) int { return commonPrefix(name, bareName(other.ID)) }
	closest := slices.MaxFunc(listed, func(a, b *ai.Model) int { return shared(a) - shared(b) })
	_, base := path.Split(name)
	// The names agree in all that comes before the first character of a kind.
	agreesUpTo := func(kind func(rune) bool) bool {
		end := strings.IndexFunc(base, kind)
		return end > 0 && shared(closest) >= len(name)-len(base)+end
	}
	m.Reasoning, m.Input = closest.Reasoning, closest.Input
	if agreesUpTo(func(r rune) bool { return !unicode.IsLetter(r) }) || provider.API == "" || provider.BaseURL == "" {
		m.API, m.BaseURL, m.Compat = closest.API, closest.BaseURL, closest.Compat
	}
	if agreesUpTo(unicode.IsDigit) {
		m.ThinkingLevelMap, m.ContextWindow, m.MaxTokens = closest.ThinkingLevelMap, closest.ContextWindow, min(closest.MaxTokens, safeMaxTokens)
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
