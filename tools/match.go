package tools

import (
	"errors"
	"fmt"
	"index/suffixarray"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tau/tau/internal/toolkit/mask"
)

// A matcher finds the one place in a text that an edit means. It looks for the
// exact characters first, and only then overlooks what a model cannot see.
type matcher struct {
	exact    view
	tolerant func() view
	masker   mask.Masker // for the lines that an error quotes
}

// newMatcher returns a matcher that is to find so many places.
func newMatcher(text string, places int, masker mask.Masker) matcher {
	exact := view{text: text}
	if strings.Contains(text, "\r\n") {
		exact = newView(text, foldLineEnd)
	}
	tolerant := func() view { return newView(text, foldLookalike).indexedFor(places) }
	return matcher{exact.indexedFor(places), sync.OnceValue(tolerant), masker}
}

// find returns the range of the text that old stands for. Its errors complete
// a sentence that starts with the argument's name.
func (m matcher) find(old string) (start, end int, err error) {
	if old == "" {
		return 0, 0, errors.New("is empty. To insert, repeat a neighbouring line in both oldText and newText")
	}
	v, size := m.exact, len(old)
	places := v.occurrences(old)
	if len(places) == 0 {
		v = m.tolerant()
		places, size = v.tolerantOccurrences(newView(old, foldLookalike).text)
	}
	switch len(places) {
	case 0:
		return 0, 0, errors.New("is not in the file." + explainMiss(m.masker.Text(m.exact.text), m.masker.Text(old)))
	case 1:
		return v.origin(places[0]), v.origin(places[0] + size), nil
	}
	return 0, 0, fmt.Errorf("occurs more than once (lines %s). Add neighbouring lines to single one out", listLines(v.text, places))
}

const maxListed = 8

// indexedFor returns the view with an index, if that is quicker than scanning it for each of so many places.
func (v view) indexedFor(places int) view {
	const minPlaces, maxSize = 100, 32 << 20 // building takes five times the text's memory, and cannot be aborted
	if places >= minPlaces && len(v.text) <= maxSize {
		v.index = suffixarray.New([]byte(v.text))
	}
	return v
}

// occurrences returns the offsets of needle, overlapping ones too, up to one more than are listed.
func (v view) occurrences(needle string) (places []int) {
	if v.index != nil {
		return slices.Sorted(slices.Values(v.index.Lookup([]byte(needle), maxListed+1)))
	}
	for from := 0; len(places) <= maxListed; {
		i := strings.Index(v.text[from:], needle)
		if i < 0 {
			break
		}
		places, from = append(places, from+i), from+i+1
	}
	return places
}

func (v view) tolerantOccurrences(needle string) (places []int, size int) {
	if strings.TrimSpace(needle) == "" {
		return nil, 0
	}
	trimmed := strings.TrimRight(needle, " \t")
	if places = v.occurrences(needle); len(places) > 0 || trimmed == needle {
		return places, len(needle)
	}
	// Blanks at the needle's end are gone from the text if they end a line there.
	if places = v.occurrences(trimmed + "\n"); strings.HasSuffix(v.text, trimmed) {
		places = append(places, len(v.text)-len(trimmed))
	}
	return places[:min(len(places), maxListed+1)], len(trimmed)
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
	index  *suffixarray.Index // of text, or nil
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
	return view{text: out.String(), shifts: shifts}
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
	case isInvalid(text):
		for size < len(text) && isInvalid(text[size:]) {
			size++
		}
		return size, "\uFFFD" // as read shows them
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

// isInvalid reports whether text starts with a byte that is not UTF-8.
func isInvalid(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return r == utf8.RuneError && size == 1
}
