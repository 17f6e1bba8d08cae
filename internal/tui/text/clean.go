package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Strip removes the escape sequences from s.
func Strip(s string) string {
	i := strings.IndexByte(s, esc)
	if i < 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for ; i >= 0; i = strings.IndexByte(s, esc) {
		out.WriteString(s[:i])
		s = s[i+escapeLen(s[i:]):]
	}
	out.WriteString(s)
	return out.String()
}

// Sanitize makes others' text safe to write to a terminal. It drops escape
// sequences and every control character but newline and tab, and replaces
// invalid UTF-8. Clean text is returned as it is, without a copy.
func Sanitize(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, Strip(s))
}

// OneLine is [Sanitize] for a label: each run of white space becomes one space.
func OneLine(s string) string {
	return strings.Join(strings.Fields(Sanitize(s)), " ")
}

// maxLinkLen bounds a link, which wrapping repeats on every line.
const maxLinkLen = 2048

// Link makes label an OSC 8 hyperlink, unless url is too long or holds control
// characters that would end the sequence early.
func Link(label, url string) string {
	if len(url) > maxLinkLen || !utf8.ValidString(url) || strings.ContainsFunc(url, unicode.IsControl) {
		return label
	}
	return "\x1b]8;;" + url + "\x1b\\" + label + closeLink
}

// LinkAt returns the target of the hyperlink that covers a column, or "".
func LinkAt(line string, column int) string {
	var pen style
	for unit, width := range Units(line) {
		pen.apply(unit)
		if column -= width; column < 0 {
			return linkTarget(pen.link)
		}
	}
	return ""
}
