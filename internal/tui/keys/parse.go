// Package keys names the keys in raw terminal input, and binds them to actions.
//
// A key id is Pi's: modifiers and a key joined by "+", such as "ctrl+shift+p".
// Input may be in the legacy encoding, xterm's modifyOtherKeys, or the kitty
// keyboard protocol.
package keys

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// modifiers has the bits of the kitty keyboard protocol.
type modifiers uint8

const (
	shift modifiers = 1 << iota
	alt
	ctrl
	super

	locks modifiers = 64 | 128 // Caps Lock and Num Lock
)

// chord is a key with the modifiers held. Its name is in lower case.
type chord struct {
	name string
	mods modifiers
}

// The kinds of key event, as the kitty protocol numbers them.
const (
	repeat  = 2
	release = 3
)

// event is a decoded key. Legacy input is ambiguous (a tab is also Ctrl+I), so
// it has several readings, the most likely first.
type event struct {
	readings [3]chord
	text     rune // what the key types, or 0
	kind     rune
}

func reading(chords ...chord) (e event) {
	copy(e.readings[:], chords)
	return e
}

func decode(data string) event {
	switch {
	case len(data) > 32 || data == "":
		return event{}
	case len(data) > 2 && strings.HasPrefix(data, "\x1b["):
		return decodeCSI(data[2:len(data)-1], data[len(data)-1])
	case len(data) == 3 && strings.HasPrefix(data, "\x1bO"):
		return decodeSS3(data[2])
	case len(data) > 1 && data[0] == '\x1b':
		return decodeAlt(data[1:])
	}
	r, size := utf8.DecodeRuneInString(data)
	if size != len(data) {
		return event{}
	}
	return decodeCharacter(r)
}

func decodeCharacter(r rune) event {
	switch {
	case r == 0:
		return reading(chord{"space", ctrl})
	case r == '\x1b':
		return reading(chord{"escape", 0}, chord{"[", ctrl})
	case r == '\x7f':
		return reading(chord{"backspace", 0})
	case r == '\x1f':
		return reading(chord{"-", ctrl}, chord{"_", ctrl})
	case r < ' ':
		control := chord{runeName(r + '@'), ctrl}
		if name := runeName(r); name != "" {
			return reading(chord{name, 0}, control)
		}
		return reading(control)
	}
	e := reading(chord{runeName(r), 0})
	if unicode.IsUpper(r) {
		e.readings[0].mods = shift
	}
	if !unicode.IsControl(r) {
		e.text = r
	}
	return e
}

// decodeAlt reads what follows the escape that legacy terminals send for Alt.
func decodeAlt(data string) event {
	e := decode(data)
	e.text = 0
	for i := range e.readings {
		e.readings[i].mods |= alt
	}
	// macOS terminals send the Emacs motions for Alt with an arrow.
	switch data {
	case "b", "B":
		return reading(chord{"left", alt}, e.readings[0])
	case "f", "F":
		return reading(chord{"right", alt}, e.readings[0])
	case "p":
		return reading(chord{"up", alt}, e.readings[0])
	case "n":
		return reading(chord{"down", alt}, e.readings[0])
	}
	return e
}

func decodeSS3(final byte) event {
	if final == 'M' {
		return reading(chord{"enter", 0})
	}
	if final >= 'a' && final <= 'e' { // rxvt
		return reading(chord{finalName(final - 'a' + 'A'), ctrl})
	}
	return reading(chord{finalName(final), 0})
}

func decodeCSI(params string, final byte) event {
	if params == "[" && final >= 'A' && final <= 'E' { // the Linux console
		return reading(chord{"f" + strconv.Itoa(int(final-'A'+1)), 0})
	}
	if strings.Trim(params, "0123456789;:") != "" {
		return event{}
	}
	codes, rest, _ := strings.Cut(params, ";")
	state, third, _ := strings.Cut(rest, ";")
	code := field(codes, 0)
	mods := modifiers(max(field(state, 0), 1)-1) &^ locks

	var e event
	switch {
	case final == 'u':
		e = decodeCodePoint(code, field(codes, 1), field(codes, 2), mods)
	case final == '~' && code == 27:
		e = decodeCodePoint(field(third, 0), field(third, 0), 0, mods)
	case final == '~':
		e = reading(chord{tildeName(code), mods})
	case final == '$': // rxvt, as are the next two cases
		e = reading(chord{tildeName(code), shift})
	case final == '^':
		e = reading(chord{tildeName(code), ctrl})
	case final >= 'a' && final <= 'e' && params == "":
		e = reading(chord{finalName(final - 'a' + 'A'), shift})
	case final == 'Z':
		e = reading(chord{"tab", mods | shift})
	case code <= 1:
		e = reading(chord{finalName(final), mods})
	}
	e.kind = field(state, 1)
	return e
}

// decodeCodePoint reads a key that is reported by its character. shifted is
// what it types with Shift, and base its character in the US layout, or 0.
func decodeCodePoint(code, shifted, base rune, mods modifiers) event {
	if name := keypadName(code); len(name) == 1 {
		code = rune(name[0])
	} else if name != "" {
		return reading(chord{name, mods})
	}
	e := reading(chord{runeName(code), mods})
	typed := code
	switch {
	case mods&shift != 0 && shifted != 0:
		typed = shifted
	case mods&shift != 0:
		typed = unicode.ToUpper(code)
	}
	if mods&^shift == 0 && unicode.IsGraphic(typed) {
		e.text = typed
	}
	switch {
	case code >= utf8.RuneSelf && base != 0: // Ctrl+C stays Ctrl+C in a Cyrillic layout.
		e.readings[0], e.readings[1] = chord{runeName(base), mods}, e.readings[0]
	case mods&shift != 0 && shifted > ' ' && unicode.IsGraphic(shifted) && !unicode.IsLetter(shifted):
		e.readings[0], e.readings[1] = chord{runeName(shifted), mods &^ shift}, e.readings[0]
	}
	return e
}

// field returns the nth of the numbers that colons separate, or 0.
func field(s string, n int) rune {
	for range n {
		_, s, _ = strings.Cut(s, ":")
	}
	s, _, _ = strings.Cut(s, ":")
	if s == "" {
		return 0
	}
	value, _ := strconv.ParseInt(s, 10, 32)
	return rune(value)
}
