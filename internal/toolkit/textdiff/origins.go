package textdiff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// An Origin says where a line of a new text comes from.
type Origin struct {
	// Line is the index of the old line that it repeats or replaces, or -1 if it was inserted.
	Line int
	// Same reports that it repeats that line.
	Same bool
}

// Origins returns the origin of each line of after. No line of before is repeated twice.
func Origins(before, after []string) []Origin {
	origins := make([]Origin, 0, len(after))
	removed := map[string][]int{}
	keepUpTo := func(next, end int) {
		for ; next < end; next++ {
			origins = append(origins, Origin{next, true})
		}
	}
	next := 0
	for _, diff := range lcs.DiffLines(before, after) {
		keepUpTo(next, diff.Start)
		for i := diff.Start; i < diff.End; i++ {
			removed[before[i]] = append(removed[before[i]], i)
		}
		for i := range diff.ReplEnd - diff.ReplStart {
			if line := diff.Start + i; line < diff.End {
				origins = append(origins, Origin{Line: line})
			} else {
				origins = append(origins, Origin{Line: -1})
			}
		}
		next = diff.End
	}
	keepUpTo(next, len(before))

	// These lines were moved, or the library gave up on them to save time.
	for i, line := range after {
		if candidates := removed[line]; !origins[i].Same && len(candidates) > 0 && strings.TrimSpace(line) != "" {
			origins[i], removed[line] = Origin{candidates[0], true}, candidates[1:]
		}
	}
	return origins
}
