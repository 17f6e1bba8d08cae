package argjson

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/base/jsonx"
)

// Partial returns, as a valid JSON object, what can be read of arguments that
// are still streaming. It is for display, never for running a call. It takes
// time in proportion to text, so call it for each frame rather than each delta.
func Partial(text string) json.RawMessage {
	data := escapeStrings(trimUnfinished(text))
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsonx.Options())
	if dec.PeekKind() != '{' {
		return json.RawMessage("{}")
	}
	whole := 0 // where the last token ends after which the text can be closed
	for {
		if _, err := dec.ReadToken(); err != nil {
			break
		}
		if kind, length := dec.StackIndex(dec.StackDepth()); kind != '{' || length%2 == 0 {
			whole = int(dec.InputOffset())
		}
		if dec.StackDepth() == 0 {
			return data[:whole]
		}
	}
	var closers []byte
	for depth := dec.StackDepth(); depth > 0; depth-- {
		if kind, _ := dec.StackIndex(depth); kind == '{' {
			closers = append(closers, '}')
		} else {
			closers = append(closers, ']')
		}
	}
	if inString := append(append(data, '"'), closers...); json.Valid(inString) {
		return inString
	}
	return append(data[:whole], closers...)
}

// trimUnfinished drops from the end half a character, half an escape or half a surrogate pair.
func trimUnfinished(text string) string {
	for range utf8.UTFMax - 1 {
		if r, size := utf8.DecodeLastRuneInString(text); r == utf8.RuneError && size == 1 {
			text = text[:len(text)-1]
		}
	}
	if before, escape := lastEscape(text); escape == `\` || strings.HasPrefix(escape, `\u`) && len(escape) < len(`\u0000`) {
		text = before
	}
	if before, escape := lastEscape(text); len(escape) == len(`\u0000`) && `\ud800` <= strings.ToLower(escape) && strings.ToLower(escape) < `\udc00` {
		text = before
	}
	return text
}

// lastEscape cuts text at its last backslash, unless that is itself escaped.
func lastEscape(text string) (before, escape string) {
	i := strings.LastIndexByte(text, '\\')
	if i < 0 || (i-len(strings.TrimRight(text[:i], `\`)))%2 == 1 {
		return text, ""
	}
	return text[:i], text[i:]
}
