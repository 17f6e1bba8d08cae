package web

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tau/tau/session"
)

// How many characters show around a word that was found.
const (
	beforeMatch = 30
	afterMatch  = 120
)

// match is a word that was searched for, as it was said, with the text around it.
type match struct{ Before, Word, After string }

// findWords reports whether a session has every word of a query, in any case, and shows one of them.
func findWords(ctx context.Context, info session.Info, query string) (m match, ok bool) {
	missing := strings.Fields(strings.ToLower(query))
	lacks := func(text string) bool {
		lower := strings.ToLower(text)
		missing = slices.DeleteFunc(missing, func(word string) bool {
			at := strings.Index(lower, word)
			if at >= 0 && m.Word == "" {
				m = matchAt([]rune(text), utf8.RuneCountInString(lower[:at]), utf8.RuneCountInString(word))
			}
			return at >= 0
		})
		return len(missing) > 0 && ctx.Err() == nil
	}
	if lacks(info.Name) && lacks(info.Text) && lacks(info.Header.ID) {
		_ = session.ReadText(info.Path, lacks) // a file that has gone mentions nothing
	}
	return m, len(missing) == 0
}

// matchAt counts in characters, whose number, unlike that of bytes, is the same in lower case.
func matchAt(text []rune, start, length int) match {
	end := start + length
	m := match{string(text[max(0, start-beforeMatch):start]), string(text[start:end]), string(text[end:min(len(text), end+afterMatch)])}
	if start > beforeMatch {
		m.Before = "…" + m.Before
	}
	return m
}
