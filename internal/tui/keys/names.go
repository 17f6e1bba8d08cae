package keys

import (
	"strconv"
	"strings"
	"unicode"
)

func runeName(r rune) string {
	switch r {
	case '\t':
		return "tab"
	case '\r', '\n':
		return "enter"
	case '\x1b':
		return "escape"
	case '\b', '\x7f':
		return "backspace"
	case ' ':
		return "space"
	}
	if !unicode.IsGraphic(r) {
		return ""
	}
	return string(unicode.ToLower(r))
}

// finalName names the keys that are told by a sequence's last byte.
func finalName(final byte) string {
	names := [...]string{"up", "down", "right", "left", "clear", "end", "home", "f1", "f2", "f3", "f4"}
	if i := strings.IndexByte("ABCDEFHPQRS", final); i >= 0 {
		return names[i]
	}
	return ""
}

// tildeName names the keys that are sent as CSI code ~.
func tildeName(code rune) string {
	names := [...]string{
		1: "home", "insert", "delete", "end", "pageup", "pagedown", "home", "end",
		11: "f1", "f2", "f3", "f4", "f5",
		17: "f6", "f7", "f8", "f9", "f10",
		23: "f11", "f12",
	}
	if int(code) < len(names) {
		return names[code]
	}
	return ""
}

// keypadName names the kitty protocol's keypad keys after their main-block twins.
func keypadName(code rune) string {
	const keypadZero = 57399
	names := [...]string{
		"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ".", "/", "*", "-", "+", "enter", "=", ",",
		"left", "right", "up", "down", "pageup", "pagedown", "home", "end", "insert", "delete", "clear",
	}
	if i := int(code - keypadZero); i >= 0 && i < len(names) {
		return names[i]
	}
	return ""
}

// modifierNames is in the order that [Parse] writes them.
var modifierNames = [...]struct {
	bit    modifiers
	prefix string
}{{shift, "shift+"}, {ctrl, "ctrl+"}, {alt, "alt+"}, {super, "super+"}}

// parseID reads a key id. An unknown modifier stays part of the name, which
// then matches no key.
func parseID(id string) chord {
	c := chord{name: strings.ToLower(id)}
	for found := true; found; {
		found = false
		for _, m := range modifierNames {
			if rest, ok := strings.CutPrefix(c.name, m.prefix); ok {
				c, found = chord{rest, c.mods | m.bit}, true
			}
		}
	}
	switch c.name {
	case "esc":
		c.name = "escape"
	case "return":
		c.name = "enter"
	}
	return c
}

func (c chord) id() string {
	var id strings.Builder
	for _, m := range modifierNames {
		if c.mods&m.bit != 0 {
			id.WriteString(m.prefix)
		}
	}
	switch c.name {
	case "pageup":
		return id.String() + "pageUp"
	case "pagedown":
		return id.String() + "pageDown"
	}
	return id.String() + c.name
}

// exists reports whether a keyboard can produce the chord.
func (c chord) exists() bool {
	switch c.name {
	case "escape", "enter", "tab", "space", "backspace", "delete", "insert", "clear",
		"home", "end", "pageup", "pagedown", "up", "down", "left", "right":
		return true
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(c.name, "f")); err == nil && c.name[0] == 'f' {
		return number >= 1 && number <= 12
	}
	return len([]rune(c.name)) == 1
}
