package text

import "strings"

// Wrap breaks s into lines of at most width columns: at newlines, at spaces,
// around wide characters, and inside a word only if it is longer than a line.
// A style that spans a break is ended before it and begun again after it. A
// character wider than width gets a line of its own. There is always a line.
func Wrap(s string, width int) []string {
	var (
		lines []string
		pen   style
	)
	if strings.Contains(s, "\r") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	}
	for rest := range strings.SplitSeq(s, "\n") {
		for more := true; more; more = rest != "" {
			end, next := Break(rest, width)
			opening := pen.open()
			pen.read(rest[:end])
			lines = append(lines, opening+rest[:end]+pen.close())
			pen.read(rest[end:next])
			rest = rest[next:]
		}
	}
	return lines
}

// Break finds where to wrap a line that has no newline: s[:end] is the first
// row and s[next:] the rest. Between them lie only spaces and escape sequences.
func Break(s string, width int) (end, next int) {
	var (
		column    int
		inSpace   bool // the last character was a space
		afterWide bool
		wordEnd   int // where the current run of spaces began
		charEnd   int // where the last character ended
	)
	for i := 0; i < len(s); {
		unit, w := Next(s[i:])
		switch {
		case w == 0:
			i += len(unit)
			continue
		case unit == " " || unit == "\t":
			if !inSpace {
				wordEnd = i
			}
			inSpace = true
		default:
			// An indent is given up only for a word that would otherwise be cut.
			if inSpace && (wordEnd > 0 || column+w > width || fitsOnlyAlone(s[i:], column, width)) {
				end, next = wordEnd, charEnd
			} else if column > 0 && (w > 1 || afterWide) {
				end, next = i, i
			}
			if column > 0 && column+w > width {
				if next == 0 {
					return i, i
				}
				return end, next
			}
			inSpace, afterWide = false, w > 1
		}
		column += w
		i += len(unit)
		charEnd = i
	}
	if inSpace && column > width {
		return wordEnd, len(s)
	}
	return len(s), len(s)
}

// fitsOnlyAlone reports whether the word that starts s fits in width, but not after indent.
func fitsOnlyAlone(s string, indent, width int) bool {
	word, _, _ := strings.Cut(head(s, width+1), " ")
	w := Width(word)
	return w <= width && indent+w > width
}
