package tools

import (
	"fmt"
	"strings"
)

const (
	// minLikeness is the share of trigrams below which lines are not worth showing.
	minLikeness  = 0.3
	maxShown     = 30  // lines
	maxShownLine = 300 // bytes
)

// explainMiss shows the lines of text that are most like old, so that the
// model can correct its edit without reading the file again.
func explainMiss(text, old string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	wanted := strings.Split(strings.Trim(old, "\n"), "\n")
	first, likeness := mostAlike(lines, wanted)
	if likeness < minLikeness {
		return " Nothing in it is close; read the file again."
	}
	var out strings.Builder
	out.WriteString(" The nearest lines are:")
	// Of a long passage, the part where it starts to differ matters.
	skip := 0
	for len(wanted)-skip > maxShown && first+skip+2 < len(lines) && lines[first+skip+2] == wanted[skip+2] {
		skip++
	}
	for i := first + skip; i < min(len(lines), first+len(wanted), first+skip+maxShown); i++ {
		fmt.Fprintf(&out, "\n%d|%s", i+1, strings.ToValidUTF8(clip(lines[i], maxShownLine), "\uFFFD"))
	}
	return out.String()
}

// mostAlike slides a window as high as wanted over lines, and returns where
// the two share the largest part of their trigrams. It takes linear time.
func mostAlike(lines, wanted []string) (first int, likeness float64) {
	// lacking counts, by hash, how many more of a trigram wanted has than the window.
	lacking := make([]int32, 1<<16)
	total, shared := 0, 0 // trigrams in both together, and in common
	for _, line := range wanted {
		eachTrigram(line, func(hash uint16) { lacking[hash]++; total++ })
	}
	enter := func(hash uint16) {
		if total++; lacking[hash] > 0 {
			shared++
		}
		lacking[hash]--
	}
	leave := func(hash uint16) {
		lacking[hash]++
		if total--; lacking[hash] > 0 {
			shared--
		}
	}
	for i, line := range lines {
		eachTrigram(line, enter)
		top := i + 1 - len(wanted)
		if top > 0 {
			eachTrigram(lines[top-1], leave)
		}
		if dice := 2 * float64(shared) / float64(max(total, 1)); dice > likeness {
			first, likeness = max(top, 0), dice
		}
	}
	return first, likeness
}

// eachTrigram hashes every three bytes in a row of a line without its
// indentation, and the first one and two, so that a lone brace counts too.
func eachTrigram(line string, visit func(hash uint16)) {
	var window uint32
	for _, b := range []byte(strings.TrimSpace(line)) {
		window = (window<<8 | uint32(b)) & 0xffffff
		visit(uint16(window * 0x9e3779b1 >> 16))
	}
}
