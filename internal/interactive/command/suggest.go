package command

import (
	"strings"
	"unicode"
)

// Parse splits "/name arguments". Text that starts with a path, such as /etc/hosts, is no command.
func Parse(input string) (name, arguments string, ok bool) {
	name, ok = strings.CutPrefix(input, "/")
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, arguments = name[:end], strings.TrimSpace(name[end:])
	}
	return name, arguments, ok && name != "" && !strings.ContainsAny(name, "/*")
}

// Nearest returns the name that a mistyped one most likely stands for, or "".
func Nearest(typed string, names []string) (nearest string) {
	typed = strings.ToLower(typed)
	best := len(typed)/4 + 2 // one slip, and another for every four letters
	for _, name := range names {
		if len(typed) >= len(name)+best {
			continue
		}
		if distance := slips(typed, strings.ToLower(name)); distance < best {
			best, nearest = distance, name
		}
	}
	return nearest
}

// slips counts the letters to add, drop, change or swap with a neighbour to turn a into b.
func slips(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
