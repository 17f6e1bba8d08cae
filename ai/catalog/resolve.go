package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/ai"
)

// A Match is a model that a name stands for.
type Match struct {
	Model *ai.Model
	// Thinking is the level that the name ended with, as in "sonnet:high". It may be empty.
	Thinking ai.ThinkingLevel
	// Assumed says that the model is not listed; see [Catalog.FindOrAssume].
	Assumed bool
}

// Resolve finds the one model that a user means by name: an id, "provider/id"
// or a part of an id or display name, in any case, with an optional ":level".
// A provider that is not empty restricts the search. Providers that usable
// accepts are preferred; a nil usable accepts all.
func (c *Catalog) Resolve(provider, name string, usable func(provider string) bool) (Match, error) {
	if usable == nil {
		usable = func(string) bool { return true }
	}
	name = strings.TrimSpace(name)
	if provider != "" {
		id, known := c.providerID(provider)
		if !known {
			return Match{}, fmt.Errorf("unknown provider %q; tau --list-models shows the usable ones", provider)
		}
		if prefix, rest, ok := strings.Cut(name, "/"); ok && strings.EqualFold(prefix, id) && c.Find(id, name) == nil {
			name = rest
		}
		return c.resolveIn(id, name)
	}
	if prefix, rest, ok := strings.Cut(name, "/"); ok {
		if id, known := c.providerID(prefix); known {
			return c.resolvePrefixed(id, rest, name, usable)
		}
	}
	matches := search(c.All(usable), name, true)
	if len(matches) == 0 {
		matches = search(c.All(nil), name, true)
	}
	return only(matches, name)
}

// resolvePrefixed handles "openai/gpt-5", which is also an id at gateways.
func (c *Catalog) resolvePrefixed(provider, rest, whole string, usable func(string) bool) (Match, error) {
	if !usable(provider) {
		if matches := search(c.All(usable), whole, false); len(matches) > 0 {
			return only(matches, whole)
		}
	}
	return c.resolveIn(provider, rest)
}

func (c *Catalog) resolveIn(provider, name string) (Match, error) {
	if matches := search(c.Models(provider), name, true); len(matches) > 0 {
		return matches[0], nil
	}
	id, level := cutLevel(name)
	if model := c.FindOrAssume(provider, id); model != nil {
		return Match{Model: model, Thinking: level, Assumed: true}, nil
	}
	return only(nil, provider+"/"+name)
}

func (c *Catalog) providerID(name string) (string, bool) {
	if _, known := c.Provider(name); known {
		return name, true
	}
	if name == "azure-openai-responses" { // its name in older versions of Pi
		return "azure", true
	}
	for _, p := range c.Providers() {
		if strings.EqualFold(p.ID, name) {
			return p.ID, true
		}
	}
	return "", false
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

// Scope returns the models that patterns select, in the patterns' order and
// without repeats, and a warning for each pattern that selects nothing or one
// id at several providers. A pattern is a name as for [Catalog.Resolve], or a
// glob on the id or on "provider/id".
func Scope(patterns []string, models []*ai.Model) (scope []Match, warnings []string) {
	seen := map[*ai.Model]bool{}
	for _, pattern := range patterns {
		pattern = strings.TrimSpace(pattern)
		matches := search(models, pattern, true)
		if len(matches) > 1 {
			warnings = append(warnings, fmt.Sprintf("model %q is offered by several providers: %s", pattern, refs(matches)))
		} else if len(matches) == 0 {
			matches = glob(models, pattern)
		}
		if len(matches) == 0 && pattern != "" {
			warnings = append(warnings, fmt.Sprintf("no usable model matches %q", pattern))
		}
		for _, match := range matches {
			if !seen[match.Model] {
				seen[match.Model] = true
				scope = append(scope, match)
			}
		}
	}
	return scope, warnings
}

func glob(models []*ai.Model, pattern string) (matches []Match) {
	pattern, level := cutLevel(pattern)
	// Many ids hold a slash, which a star must match too.
	flatten := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", "\x00") }
	for _, model := range models {
		byRef, _ := path.Match(flatten(pattern), flatten(model.Ref())) // a faulty pattern matches nothing
		byID, _ := path.Match(flatten(pattern), flatten(model.ID))
		if byRef || byID {
			matches = append(matches, Match{Model: model, Thinking: level})
		}
	}
	return matches
}

// search returns the best match for name, once for each provider that has its
// id. Ids may hold colons, so a level is cut off only if the whole is no id.
func search(models []*ai.Model, name string, fuzzy bool) (matches []Match) {
	found, level := exact(models, name), ai.ThinkingLevel("")
	if len(found) == 0 {
		name, level = cutLevel(name)
		found = exact(models, name)
	}
	if len(found) == 0 && fuzzy && name != "" {
		found = partial(models, name)
	}
	for _, model := range found {
		matches = append(matches, Match{Model: model, Thinking: level})
	}
	return matches
}

func cutLevel(name string) (string, ai.ThinkingLevel) {
	if i := strings.LastIndexByte(name, ':'); i >= 0 {
		if level := ai.ThinkingLevel(strings.ToLower(name[i+1:])); level.Valid() {
			return name[:i], level
		}
	}
	return name, ""
}

func exact(models []*ai.Model, name string) []*ai.Model {
	if found := filter(models, func(m *ai.Model) bool { return strings.EqualFold(m.Ref(), name) }); len(found) > 0 {
		return found[:1]
	}
	return filter(models, func(m *ai.Model) bool { return strings.EqualFold(m.ID, name) })
}

func partial(models []*ai.Model, part string) []*ai.Model {
	part = strings.ToLower(part)
	provider, rest, _ := strings.Cut(part, "/")
	found := filter(models, func(m *ai.Model) bool {
		text := strings.ToLower(m.ID + "\n" + m.Name)
		return strings.Contains(text, part) || rest != "" && strings.EqualFold(m.Provider, provider) && strings.Contains(text, rest)
	})
	if len(found) == 0 {
		return nil
	}
	// Ids are comparable only within a provider, and makers come before gateways.
	first := slices.MinFunc(found, func(a, b *ai.Model) int { return cmp.Compare(rank(a), rank(b)) })
	best := slices.MinFunc(filter(found, func(m *ai.Model) bool { return m.Provider == first.Provider }), preference)
	return filter(found, func(m *ai.Model) bool { return m.ID == best.ID })
}

// preference puts the lowest rank first, then aliases before dated snapshots, then the highest version.
func preference(a, b *ai.Model) int {
	return cmp.Or(cmp.Compare(rank(a), rank(b)), dated(a.ID)-dated(b.ID), slices.Compare(numbers(b.ID), numbers(a.ID)), len(a.ID)-len(b.ID))
}

func rank(m *ai.Model) float64 {
	n, _ := strconv.ParseFloat(string(m.Extra["rank"]), 64)
	return n
}

// dated is 1 for an id with a date such as 20250929 in it.
func dated(id string) int {
	if slices.ContainsFunc(numbers(id), func(n int) bool { return n > 20_000_000 }) {
		return 1
	}
	return 0
}

func numbers(id string) (found []int) {
	for digits := range strings.FieldsFuncSeq(id, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits)
		found = append(found, n)
	}
	return found
}

func filter(models []*ai.Model, keep func(*ai.Model) bool) []*ai.Model {
	return slices.DeleteFunc(slices.Clone(models), func(m *ai.Model) bool { return !keep(m) })
}
