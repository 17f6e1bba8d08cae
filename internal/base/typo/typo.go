// Package typo finds the name that a person meant to type.
package typo

import "strings"

// Nearest returns the name that one which is known to be wrong most likely stands for, or "".
func Nearest(typed string, names []string) string {
	return within(len(typed)/4+1, typed, names)
}

// OneSlipAway is a stricter [Nearest], for a name that may well be right and only unknown here.
func OneSlipAway(typed string, names []string) string {
	return within(min(len(typed)/5, 1), typed, names)
}

// Hint returns " (did you mean NAME?)" for a message about a wrong name, or "".
func Hint(typed string, names []string) string {
	if nearest := Nearest(typed, names); nearest != "" && nearest != typed {
		return " (did you mean " + nearest + "?)"
	}
	return ""
}

// within returns the nearest name that is at most some slips away. Case and the marks between words do not count.
func within(most int, typed string, names []string) (nearest string) {
	typed = letters(typed)
	for _, name := range names {
		if plain := letters(name); max(len(typed)-len(plain), len(plain)-len(typed)) <= most {
			if distance := slips(typed, plain); distance <= most {
				most, nearest = distance-1, name
			}
		}
	}
	return nearest
}

func letters(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "-", ""), "_", "")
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
