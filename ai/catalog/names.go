package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tau/tau/ai"
)

// sameID compares ids whether their accents are composed or not, which depends on where they were typed.
func sameID(a, b string) bool { return norm.NFC.String(a) == norm.NFC.String(b) }

// sameName is sameID in any case.
func sameName(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

func folded(text string) string { return strings.ToLower(norm.NFC.String(text)) }

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// isWord reports whether a name has none of the marks that join the parts of an id.
func isWord(name string) bool { return !strings.ContainsAny(name, "-./:") }

// firstWord returns the letters that a name starts with.
func firstWord(name string) string {
	return name[:len(name)-len(strings.TrimLeftFunc(name, unicode.IsLetter))]
}

func cutLevel(name string) (string, ai.ThinkingLevel) {
	if i := strings.LastIndexByte(name, ':'); i >= 0 {
		if level := ai.ThinkingLevel(strings.ToLower(name[i+1:])); level.Valid() {
			return name[:i], level
		}
	}
	return name, ""
}

// best returns the best of the models that have part in their id or name, once for each provider that has its id.
func best(found []*ai.Model, part string) []*ai.Model {
	if len(found) == 0 {
		return nil
	}
	// Ids are comparable only within a provider, and makers come before gateways.
	first := slices.MinFunc(found, func(a, b *ai.Model) int { return cmp.Compare(rank(a), rank(b)) })
	rivals := filter(found, func(m *ai.Model) bool { return m.Provider == first.Provider })
	// A gateway's "openai/gpt-5" is what "gpt-5" means there, and no later version.
	if whole := filter(rivals, func(m *ai.Model) bool { return strings.HasSuffix(folded(m.ID), "/"+part) }); len(whole) > 0 {
		rivals = whole
	}
	winner := slices.MinFunc(rivals, preference)
	return filter(found, func(m *ai.Model) bool { return m.ID == winner.ID })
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
