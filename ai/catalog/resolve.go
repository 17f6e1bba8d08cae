package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
)

// A Match is a model that a name stands for.
type Match struct {
	Model *ai.Model
	// Thinking is the level that the name ended with, as in "sonnet:high". It may be empty.
	Thinking ai.ThinkingLevel
}

// Resolve finds the one model that a user means by name: an id, "provider/id"
// or a part of an id or display name, in any case, with an optional ":level".
// A whole id is never replaced by a longer one; see [Catalog.FindOrAssume].
// A provider that is not empty restricts the search. Providers that usable
// accepts are preferred; a nil usable accepts all.
func (c *Catalog) Resolve(provider, name string, usable func(provider string) bool) (Match, error) {
	name = strings.TrimSpace(name)
	if provider != "" {
		id, known := c.providerID(provider)
		if !known {
			return Match{}, fmt.Errorf("unknown provider %q; tau --list-models shows the usable ones", provider)
		}
		if prefix, rest, ok := strings.Cut(name, "/"); ok && sameName(prefix, id) && c.listed(id, name, sameID) == nil {
			name = rest
		}
		return only(c.within(id, name), id+"/"+name)
	}
	if id, rest, ok := c.cutProvider(name); ok {
		if usable != nil && !usable(id) { // "openai/gpt-5" is also an id at gateways
			if matches := c.exact(c.providerIDs(usable), name); len(matches) > 0 {
				return only(matches, name)
			}
		}
		return only(c.within(id, rest), name)
	}
	matches := c.search(c.providerIDs(usable), name)
	if len(matches) == 0 {
		matches = c.search(c.providerIDs(nil), name)
	}
	return only(matches, name)
}

// within returns what a name means at one provider, which may be a model that is not listed.
func (c *Catalog) within(provider, name string) []Match {
	if matches := c.search([]string{provider}, name); len(matches) > 0 {
		return matches
	}
	id, level := cutLevel(name)
	if model := c.FindOrAssume(provider, id); model != nil {
		return []Match{{model, level}}
	}
	return nil
}

// search returns the best match for name, once for each of the providers that has its id.
func (c *Catalog) search(providers []string, name string) []Match {
	matches := c.exact(providers, name)
	if name, level := cutLevel(name); len(matches) == 0 && name != "" {
		part := folded(name)
		found := c.decodeIf(providers, func(_ string, e entry) bool { return strings.Contains(folded(e.id+"\n"+e.name), part) })
		for _, model := range best(found, part) {
			if c.isWholeID(model.Provider, name) {
				model = c.FindOrAssume(model.Provider, name)
			}
			if model != nil {
				matches = append(matches, Match{model, level})
			}
		}
	}
	return matches
}

// decodeIf returns the providers' models that keep accepts, and decodes no others.
func (c *Catalog) decodeIf(providers []string, keep func(provider string, e entry) bool) (models []*ai.Model) {
	for _, provider := range providers {
		for _, e := range c.entries(provider) {
			if keep(provider, e) {
				models = append(models, e.model())
			}
		}
	}
	return models
}

// exact returns the models whose id is name. Ids may hold colons, so a level is cut off only if the whole is no id.
func (c *Catalog) exact(providers []string, name string) (matches []Match) {
	id, level := cutLevel(name)
	finders := []func(provider, id string, same func(a, b string) bool) *ai.Model{c.listed}
	if !isWord(id) { // a word such as "sonnet" is not worth the time that the supplement takes to read
		finders = append(finders, c.supplied)
	}
	for _, find := range finders {
		for _, reading := range slices.Compact([][2]string{{name, ""}, {id, string(level)}}) {
			for _, provider := range providers {
				if model := find(provider, reading[0], sameName); model != nil {
					matches = append(matches, Match{model, ai.ThinkingLevel(reading[1])})
				}
			}
			if len(matches) > 0 {
				return matches
			}
		}
	}
	return nil
}

// isWholeID tells an id that is not listed, such as "gpt-5", from a part of one,
// such as "opus-5": it has a version, and starts as the provider's ids do.
func (c *Catalog) isWholeID(provider, name string) bool {
	if isWord(name) || len(numbers(name)) == 0 || strings.Contains(name, " ") || isOwnServer(provider) {
		return false
	}
	return slices.ContainsFunc(c.entries(provider), func(e entry) bool { return sameName(firstWord(e.id), firstWord(name)) })
}

// providerIDs returns the providers that usable accepts. A nil usable accepts all.
func (c *Catalog) providerIDs(usable func(string) bool) (ids []string) {
	for _, p := range c.Providers() {
		if usable == nil || usable(p.ID) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// cutProvider splits "provider/rest", if it starts with a known provider.
func (c *Catalog) cutProvider(name string) (provider, rest string, ok bool) {
	prefix, rest, ok := strings.Cut(name, "/")
	if ok {
		provider, ok = c.providerID(prefix)
	}
	return provider, rest, ok
}

func (c *Catalog) providerID(name string) (string, bool) {
	if _, known := c.Provider(name); known {
		return name, true
	}
	if name == "azure-openai-responses" { // its name in older versions of Pi
		return "azure", true
	}
	for _, p := range c.Providers() {
		if sameName(p.ID, name) {
			return p.ID, true
		}
	}
	return "", false
}

// spelling returns a provider's id as the catalogue has it.
func (c *Catalog) spelling(provider string) string {
	if id, known := c.providerID(provider); known {
		return id
	}
	return provider
}

func only(matches []Match, name string) (Match, error) {
	switch len(matches) {
	case 0:
		return Match{}, fmt.Errorf("model %q not found; tau --list-models shows the usable ones", name)
	case 1:
		return matches[0], nil
	}
	return Match{}, fmt.Errorf("model %q is ambiguous: %s; write provider/id or use --provider", name, refs(matches))
}

func refs(matches []Match) string {
	names := make([]string, len(matches))
	for i, match := range matches {
		names[i] = match.Model.Ref()
	}
	return strings.Join(names, ", ")
}

// Scope returns the models that patterns select at the providers that usable
// accepts, in the patterns' order and without repeats, and a warning for each
// pattern that selects nothing or one id at several providers. A pattern is a
// name as for [Catalog.Resolve], or a glob on the id or on "provider/id".
func (c *Catalog) Scope(patterns []string, usable func(provider string) bool) (scope []Match, warnings []string) {
	seen, providers := map[string]bool{}, c.providerIDs(usable)
	for _, pattern := range patterns {
		pattern = strings.TrimSpace(pattern)
		matches := c.named(providers, pattern)
		if len(matches) > 1 {
			warnings = append(warnings, fmt.Sprintf("model %q is offered by several providers: %s", pattern, refs(matches)))
		} else if len(matches) == 0 {
			matches = c.glob(providers, pattern)
		}
		if len(matches) == 0 && pattern != "" {
			warnings = append(warnings, fmt.Sprintf("no usable model matches %q", pattern))
		}
		for _, match := range matches {
			if ref := match.Model.Ref(); !seen[ref] {
				seen[ref] = true
				scope = append(scope, match)
			}
		}
	}
	return scope, warnings
}

// named returns what a pattern of a scope means as a name, which is nothing if it is a glob.
func (c *Catalog) named(providers []string, pattern string) []Match {
	provider, rest, ok := c.cutProvider(pattern)
	switch ok = ok && slices.Contains(providers, provider); {
	case strings.ContainsAny(pattern, "*?"):
		return nil
	case ok && strings.Contains(rest, "["): // a class of characters, unless an id holds it
		return c.search([]string{provider}, rest)
	case ok:
		return c.within(provider, rest)
	}
	return c.search(providers, pattern)
}

func (c *Catalog) glob(providers []string, pattern string) (matches []Match) {
	pattern, level := cutLevel(pattern)
	// Many ids hold a slash, which a star must match too.
	flatten := func(text string) string { return strings.ReplaceAll(folded(text), "/", "\x00") }
	pattern = flatten(pattern)
	fits := func(provider string, e entry) bool {
		byRef, _ := path.Match(pattern, flatten(provider+"/"+e.id)) // a faulty pattern matches nothing
		byID, _ := path.Match(pattern, flatten(e.id))
		return byRef || byID
	}
	for _, model := range c.decodeIf(providers, fits) {
		matches = append(matches, Match{Model: model, Thinking: level})
	}
	return matches
}
