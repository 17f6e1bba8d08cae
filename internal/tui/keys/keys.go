package keys

import (
	"slices"
	"strings"
)

// Matches reports whether data, one key's raw input, is the key that id names.
func Matches(data, id string) bool { return decode(data).is(parseID(id)) }

func (e event) is(c chord) bool { return c.name != "" && slices.Contains(e.readings[:], c) }

// Parse returns the id of the key in data, or "" if data is no known key. A
// capital letter that arrives as plain text is its own id.
func Parse(data string) string {
	c := decode(data).readings[0]
	switch {
	case c.name == "" || c.mods >= super<<1:
		return ""
	case len(data) == 1 && c.mods == shift:
		return data
	}
	return c.id()
}

// Text returns what data types into a text field, or "" if it types nothing.
func Text(data string) string {
	if strings.HasPrefix(data, "\x1b") {
		if r := decode(data).text; r != 0 {
			return string(r)
		}
		return ""
	}
	if strings.ContainsFunc(data, func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 }) {
		return ""
	}
	return data
}

// IsRelease reports whether data says that a key was let go.
func IsRelease(data string) bool { return decode(data).kind == release }

// IsRepeat reports whether data comes from a key being held down.
func IsRepeat(data string) bool { return decode(data).kind == repeat }

// The markers around a bracketed paste.
const (
	PasteStart = "\x1b[200~"
	PasteEnd   = "\x1b[201~"
)

// Paste returns the text of a bracketed paste.
func Paste(data string) (text string, ok bool) {
	if text, ok = strings.CutPrefix(data, PasteStart); !ok {
		return "", false
	}
	return strings.TrimSuffix(text, PasteEnd), true
}
