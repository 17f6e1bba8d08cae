// Package toolrank finds tools by words, for tool_search and for codemode.
package toolrank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
)

// The usual constants of BM25.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

type document struct {
	tool   harness.Tool
	counts map[string]float64
	length float64
	score  float64
}

// Rank returns the tools that share a word with query, best first by BM25.
// A query that gives tools' exact names gets those alone.
func Rank(query string, tools []harness.Tool) (found []harness.Tool) {
	names := strings.FieldsFunc(query, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	documents, total := make([]*document, len(tools)), 0.0
	for i, tool := range tools {
		if slices.Contains(names, tool.Name) {
			found = append(found, tool)
		}
		documents[i] = index(tool)
		total += documents[i].length
	}
	if found != nil {
		return found
	}
	for _, word := range words(query) {
		having := slices.DeleteFunc(slices.Clone(documents), func(d *document) bool { return d.counts[word] == 0 })
		rarity := math.Log(1 + (float64(len(tools)-len(having))+0.5)/(float64(len(having))+0.5))
		for _, d := range having {
			relativeLength := d.length * float64(len(tools)) / total
			d.score += rarity * d.counts[word] * (saturation + 1) / (d.counts[word] + saturation*(1-lengthWeight+lengthWeight*relativeLength))
		}
	}
	slices.SortFunc(documents, func(a, b *document) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.tool.Name, b.tool.Name))
	})
	for _, d := range documents {
		if d.score > 0 {
			found = append(found, d.tool)
		}
	}
	return found
}

func index(tool harness.Tool) *document {
	var about struct {
		Properties map[string]any `json:"properties"`
		Namespace  struct {
			Description string `json:"description"`
		} `json:"namespace"`
	}
	_, _ = jsonx.Unmarshal(tool.Parameters, &about), jsonx.Unmarshal(tool.Metadata, &about) // both only add words
	text := []string{tool.Name, tool.Name, tool.Description, about.Namespace.Description}   // the name counts twice
	for name := range about.Properties {
		text = append(text, name)
	}
	d := &document{tool: tool, counts: map[string]float64{}}
	for _, word := range words(strings.Join(text, " ")) {
		d.counts[word]++
		d.length++
	}
	return d
}

// words splits prose, snake_case and camelCase, and drops the s of plurals.
func words(text string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || unicode.Is(unicode.Han, r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	found := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range found {
		found[i] = strings.TrimSuffix(word, "s")
	}
	return found
}
