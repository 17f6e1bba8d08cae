package web

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tau/tau/session"
)

// How many characters show around what was found.
const (
	beforeMatch = 30
	afterMatch  = 120
)

// query is a search in lower case. A session must have each term.
type query struct {
	terms  []string // words, and phrases that were in quotes
	phrase string   // all of them in a row, which ranks a session higher
}

func parseQuery(typed string) (q query) {
	typed = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`).Replace(strings.ToLower(typed)) // as phones type them
	for i, part := range strings.Split(typed, `"`) {
		if words := strings.Fields(part); i%2 == 1 && len(words) > 0 {
			q.terms = append(q.terms, strings.Join(words, " "))
		} else {
			q.terms = append(q.terms, words...)
		}
	}
	q.phrase = strings.Join(q.terms, " ")
	return q
}

// match is something that was searched for, as it was said, with the text around it.
type match struct {
	Before, Word, After string
	whole               bool // it is the query's phrase
}

// find reports whether a session has every term, in any case, and shows the whole phrase or else one of them.
func (q query) find(ctx context.Context, info session.Info) (m match, ok bool) {
	missing := slices.Clone(q.terms)
	goOn := func(text string) bool {
		lower := strings.ToLower(text)
		// Most texts have no term, and are spared the joining of their lines.
		if !slices.ContainsFunc(q.terms, func(term string) bool { return strings.Contains(lower, firstWord(term)) }) {
			return ctx.Err() == nil
		}
		text, lower = strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(lower), " ")
		if strings.Contains(lower, q.phrase) {
			m, missing = matchIn(text, lower, q.phrase), nil
			m.whole = true
			return false
		}
		missing = slices.DeleteFunc(missing, func(term string) bool {
			found := strings.Contains(lower, term)
			if found && m.Word == "" {
				m = matchIn(text, lower, term)
			}
			return found
		})
		return ctx.Err() == nil
	}
	if goOn(info.Name) && goOn(info.Text) && goOn(info.Header.ID) {
		_ = session.ReadAllText(info.Path, goOn) // a file that has gone mentions nothing
	}
	return m, len(missing) == 0
}

func firstWord(term string) string {
	word, _, _ := strings.Cut(term, " ")
	return word
}

// matchIn counts in characters, whose number, unlike that of bytes, is the same in lower case.
func matchIn(text, lower, term string) match {
	runes, start := []rune(text), utf8.RuneCountInString(lower[:strings.Index(lower, term)])
	end := start + utf8.RuneCountInString(term)
	m := match{Before: string(runes[max(0, start-beforeMatch):start]), Word: string(runes[start:end]), After: string(runes[end:min(len(runes), end+afterMatch)])}
	if start > beforeMatch {
		m.Before = "…" + m.Before
	}
	return m
}
