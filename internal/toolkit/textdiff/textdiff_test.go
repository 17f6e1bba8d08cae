package textdiff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestDescribeNumbersLinesAsPiDoes(t *testing.T) {
	var before string
	for i := 1; i <= 12; i++ {
		before += fmt.Sprintf("l%d\n", i)
	}
	got := Describe("f", before, strings.NewReplacer("l3\n", "a\nb\n", "l10\n", "").Replace(before), 1)
	want := Change{
		Diff:             "    ...\n  2 l2\n- 3 l3\n+ 3 a\n+ 4 b\n  4 l4\n    ...\n  9 l9\n-10 l10\n 11 l11\n    ...",
		Patch:            "--- f\n+++ f\n@@ -2,3 +2,4 @@\n l2\n-l3\n+a\n+b\n l4\n@@ -9,3 +10,2 @@\n l9\n-l10\n l11\n",
		FirstChangedLine: 3,
	}
	if got != want {
		t.Errorf("got %#v", got)
	}
	if got := Describe("f", "", "new", 4); got.Diff != "+1 new" || got.FirstChangedLine != 1 {
		t.Errorf("from nothing: %#v", got)
	}
}

func TestHunksMakeTheSameChange(t *testing.T) {
	text := rapid.StringOf(rapid.SampledFrom([]rune("ab\n")))
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		before := text.Draw(t, "before")
		cuts := rapid.SliceOf(rapid.IntRange(0, len(before))).Draw(t, "cuts")
		slices.Sort(cuts)
		var replacements []Replacement
		for ; len(cuts) >= 2; cuts = cuts[2:] {
			if cuts[0] < cuts[1] {
				replacements = append(replacements, Replacement{cuts[0], cuts[1], text.Draw(t, "new")})
			}
		}
		hunks := toHunks(before, lineEdits(before, replacements), rapid.IntRange(0, 2).Draw(t, "context"))
		if got, want := patched(t, before, hunks), Apply(before, replacements); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// patched applies hunks, and checks their line numbers and context.
func patched(t *rapid.T, text string, hunks []*udiff.Hunk) string {
	old, next := slices.Collect(strings.Lines(text)), 0
	var lines []string
	for _, hunk := range hunks {
		if lines, next = append(lines, old[next:hunk.FromLine-1]...), hunk.FromLine-1; hunk.ToLine != len(lines)+1 {
			t.Fatalf("a hunk claims to start at new line %d, not %d", hunk.ToLine, len(lines)+1)
		}
		for _, line := range hunk.Lines {
			if line.Kind != udiff.Delete {
				lines = append(lines, line.Content)
			}
			if line.Kind != udiff.Insert {
				if next++; old[next-1] != line.Content {
					t.Fatalf("line %d is %q, not %q", next, old[next-1], line.Content)
				}
			}
		}
	}
	return strings.Join(append(lines, old[next:]...), "")
}
