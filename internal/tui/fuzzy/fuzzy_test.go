package fuzzy

import (
	"slices"
	"testing"
)

func TestFilter(t *testing.T) {
	items := []string{"scoped-models", "anthropic/Claude-Opus", "model", "logout", "make-old-demo-level"}
	for query, want := range map[string][]string{
		"":          items,
		"model":     {"model", "scoped-models", "make-old-demo-level"},
		"opus anth": {"anthropic/Claude-Opus"},
		"ledom":     {},
	} {
		if got := Filter(items, query, func(s string) string { return s }); !slices.Equal(got, want) {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
}
