package tools

import (
	"errors"
	"fmt"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A matcher finds the one place in a text that an edit means. It looks for the
// exact characters first, and only then overlooks what a model cannot see.
type matcher struct {
	text     string
	exact    view
	tolerant func() view
}

func newMatcher(text string) matcher {
	exact := view{text: text}
	if strings.Contains(text, "\r\n") {
		exact = newView(text, foldLineEnd)
	}
	return matcher{text, exact, sync.OnceValue(func() view { return newView(text, foldLookalike) })}
}

// find returns the range of the text that old stands for. Its errors complete
// a sentence that starts with the argument's name.
func (m matcher) find(old string) (start, end int, err error) {
	if old == "" {
		return 0, 0, errors.New("is empty. To insert, repeat a neighbouring line in both oldText and newText")
	}
	v, size := m.exact, len(old)
	places := occurrences(v.text, old)
	if len(places) == 0 {
		v = m.tolerant()
		places, size = tolerantOccurrences(v.text, newView(old, foldLookalike).text)
	}
	switch len(places) {
	case 0:
		return 0, 0, errors.New("is not in the file." + explainMiss(m.exact.text, old))
	case 1:
		return v.origin(places[0]), v.origin(places[0] + size), nil
	}
	return 0, 0, fmt.Errorf("occurs more than once (lines %s). Add neighbouring lines to single one out", listLines(v.text, places))
}

const maxListed = 8

// occurrences returns the first offsets of needle, overlapping ones too.
func occurrences(text, needle string) []int {
	var places []int
	for from := 0; len(places) <= maxListed; {
		i := strings.Index(text[from:], needle)
		if i < 0 {
			break
		}
		places, from = append(places, from+i), from+i+1
	}
	return places
}

func tolerantOccurrences(text, needle string) (places []int, size int) {
	if strings.TrimSpace(needle) == "" {
		return nil, 0
	}
	// Blanks at the needle's end are gone from the text if they end a line there.
	places = occurrences(text, needle)
	if trimmed := strings.TrimRight(needle, " \t"); len(places) == 0 && trimmed != needle {
		return occurrences(text+"\n", trimmed+"\n"), len(trimmed)
	}
	return places, len(needle)
}

func listLines(text string, places []int) string {
	lines := make([]string, len(places))
	for i, place := range places {
		lines[i] = strconv.Itoa(lineOf(text, place))
	}
	if len(lines) > maxListed {
		lines[maxListed] = "and others"
	}
	return strings.Join(lines, ", ")
}

// A view is a text with some pieces folded into a simpler form, and the way back.
type view struct {
	text string
	// shifts has an entry for the end of each piece whose length changed.
	shifts []shift
}

type shift struct{ folded, original int }

// A folding looks at the start of text. It returns the size of the piece there,
// at least 1, and what to put in its place.
type folding func(text string) (size int, folded string)

func newView(text string, fold folding) view {
	var out strings.Builder
	var shifts []shift
	out.Grow(len(text))
	for at := 0; at < len(text); {
		size, folded := fold(text[at:])
		out.WriteString(folded)
		if at += size; size != len(folded) {
			shifts = append(shifts, shift{out.Len(), at})
		}
	}
	return view{out.String(), shifts}
}

// origin maps an offset between two pieces of the view to the original text.
func (v view) origin(offset int) int {
	passed := sort.Search(len(v.shifts), func(i int) bool { return v.shifts[i].folded > offset })
	if passed == 0 {
		return offset
	}
	last := v.shifts[passed-1]
	return last.original + offset - last.folded
}

func foldLineEnd(text string) (int, string) {
	switch i := strings.Index(text, "\r\n"); {
	case i == 0:
		return 2, "\n"
	case i > 0:
		return i, text[:i]
	}
	return len(text), text
}

// foldLookalike drops blanks at the end of a line, and gives one form to
// quotes, dashes, spaces and accented letters that look alike.
func foldLookalike(text string) (int, string) {
	blanks := len(text) - len(strings.TrimLeft(text, " \t\r"))
	switch {
	case blanks < len(text) && text[blanks] == '\n':
		return blanks + 1, "\n"
	case blanks > 0:
		return blanks, text[:blanks]
	case text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf):
		return 1, text[:1]
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.ContainsRune("‘’‚‛", r):
		return size, "'"
	case strings.ContainsRune("“”„‟", r):
		return size, `"`
	case strings.ContainsRune("‐‑‒–—―−", r):
		return size, "-"
	case unicode.Is(unicode.Zs, r):
		return size, " "
	}
	// Only a letter that composes into one character is folded, so that no match can end inside a piece.
	end := max(size, norm.NFC.NextBoundaryInString(text, true))
	if composed := norm.NFC.String(text[:end]); utf8.RuneCountInString(composed) == 1 {
		return end, composed
	}
	return size, text[:size]
}
