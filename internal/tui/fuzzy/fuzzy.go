// Package fuzzy finds and ranks the texts that hold a query's characters in order.
package fuzzy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What each trait of a match adds to its score. Lower is better.
const (
	exactBonus    = -100
	boundaryBonus = -10 // a matched character starts a word
	runBonus      = -6  // it follows the previous one directly
	gapCost       = 2   // for each byte skipped inside the match
	lateCost      = 0.1 // for each byte before the match
)

// match reports whether the characters of query occur in text in order, and how
// well. Both are in lower case. A lower score is a better match.
func match(query, text string) (score float64, ok bool) {
	switch query {
	case "":
		return 0, true
	case text:
		score = exactBonus
	}
	best, ok := scoreFrom(query, text, 0)
	if !ok {
		return 0, false
	}
	// The earliest characters may be scattered when a whole run comes later.
	for _, start := range [...]int{strings.Index(text, query), strings.LastIndex(text, query)} {
		if start > 0 {
			run, _ := scoreFrom(query, text, start)
			best = min(best, run)
		}
	}
	return score + best, true
}

// scoreFrom matches each character at its first place from offset on.
func scoreFrom(query, text string, offset int) (score float64, ok bool) {
	for n, r := range query {
		gap := strings.IndexRune(text[offset:], r)
		if gap < 0 {
			return 0, false
		}
		at := offset + gap
		switch {
		case n == 0:
			score += lateCost * float64(at)
		case gap == 0:
			score += runBonus
		default:
			score += gapCost * float64(gap)
		}
		if at == 0 || strings.IndexByte(" -_./:", text[at-1]) >= 0 {
			score += boundaryBonus
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		offset = at + size
	}
	return score, true
}

// A Query is words that must all match, in any order.
type Query []string

// NewQuery splits what the user typed at white space and slashes.
func NewQuery(typed string) Query {
	return strings.FieldsFunc(strings.ToLower(typed), func(r rune) bool { return r == '/' || unicode.IsSpace(r) })
}

// Score is the sum of what [Match] gives for each word.
func (q Query) Score(text string) (total float64, ok bool) {
	text = strings.ToLower(text)
	for _, word := range q {
		score, ok := match(word, text)
		if !ok {
			return 0, false
		}
		total += score
	}
	return total, true
}

// Filter returns the items whose text matches what the user typed, best first.
// Equal matches keep their order.
func Filter[T any](items []T, typed string, text func(T) string) []T {
	type hit struct {
		index int
		score float64
	}
	var hits []hit
	query := NewQuery(typed)
	for i, item := range items {
		if score, ok := query.Score(text(item)); ok {
			hits = append(hits, hit{i, score})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.score, b.score) })
	matches := make([]T, len(hits))
	for i, h := range hits {
		matches[i] = items[h.index]
	}
	return matches
}
