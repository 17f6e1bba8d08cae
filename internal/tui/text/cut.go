package text

import "strings"

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Pad appends spaces until s is at least width columns wide.
func Pad(s string, width int) string { return s + Spaces(width-Width(s)) }

// Fit returns s cut with an ellipsis, or padded, to exactly width columns.
func Fit(s string, width int) string { return Pad(Truncate(s, width, "…"), width) }

// Truncate returns s if it fits in width columns, and otherwise its start with
// the ellipsis after it and its styles ended. It reads no more than it keeps.
func Truncate(s string, width int, ellipsis string) string {
	if len(head(s, width)) == len(s) {
		return s
	}
	ellipsis = head(ellipsis, width)
	kept := head(s, width-Width(ellipsis))
	var pen style
	pen.read(kept)
	return kept + ellipsis + pen.close()
}

// head returns the longest start of s that fits in width columns.
func head(s string, width int) string {
	end := 0
	for unit, w := range Units(s) {
		if width -= w; width < 0 {
			break
		}
		end += len(unit)
	}
	return s[:end]
}

// Slice returns the characters of line that lie wholly within count columns
// from start, in the styles that they have there, and with those styles ended.
func Slice(line string, start, count int) string {
	var pen style
	skipped, column := 0, 0
	for unit, width := range Units(line) {
		if column >= start {
			break
		}
		pen.apply(unit)
		skipped += len(unit)
		column += width
	}
	kept := head(line[skipped:], start+count-column)
	if kept == "" {
		return ""
	}
	opening := pen.open()
	pen.read(kept)
	return opening + kept + pen.close()
}

// Overlay returns base with the width columns from start replaced by over,
// which is cut or padded to that width. A wide character that over covers by
// half becomes a space.
func Overlay(base, over string, start, width int) string {
	left := Pad(head(base, start), start)
	rest := max(Width(base)-start-width, 0)
	right := Slice(base, start+width, rest)
	return left + Reset + Pad(head(over, width), width) + Reset + Spaces(rest-Width(right)) + right
}
