package wire

import (
	"bytes"
	"slices"
)

// surrogatePairs rejoins a character that a server written in JavaScript or
// Java cut in two, ending one event with "\ud83d" and starting the next with
// "\ude42". Decoded apart, each half would become U+FFFD.
type surrogatePairs struct{ held []byte }

const escapeLength = len(`\u0000`)

func (p *surrogatePairs) rejoin(event []byte) []byte {
	if p.held != nil {
		if i := findSurrogate(event, "cdefCDEF", func(i int) bool { return i > 0 && event[i-1] == '"' }); i >= 0 {
			event, p.held = slices.Concat(event[:i], p.held, event[i:]), nil
		}
	}
	endsString := func(i int) bool {
		backslashes := i - len(bytes.TrimRight(event[:i], `\`))
		return event[i+escapeLength] == '"' && backslashes%2 == 0
	}
	if i := findSurrogate(event, "89abAB", endsString); i >= 0 {
		event, p.held = slices.Concat(event[:i], event[i+escapeLength:]), bytes.Clone(event[i:i+escapeLength])
	}
	return event
}

// findSurrogate returns the index of the first escape \uDxxx that has one of the second digits and that ok accepts, or -1.
func findSurrogate(event []byte, secondDigits string, ok func(int) bool) int {
	for i := 0; ; i++ {
		n := bytes.Index(event[i:], []byte(`\u`))
		if i += n; n < 0 || i+escapeLength >= len(event) {
			return -1
		}
		if (event[i+2] == 'd' || event[i+2] == 'D') && bytes.ContainsAny(event[i+3:i+4], secondDigits) && ok(i) {
			return i
		}
	}
}
