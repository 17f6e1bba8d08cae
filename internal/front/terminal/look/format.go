package look

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/tui/text"
)

// Tokens shortens a count, as in 950, 1.2k, 48k and 1.5M.
func Tokens(count int) string {
	short := func(value float64) string { return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") }
	switch {
	case count < 1000:
		return strconv.Itoa(count)
	case count < 9950:
		return short(float64(count)/1e3) + "k"
	case count < 999_500:
		return strconv.Itoa((count+500)/1000) + "k"
	}
	return short(float64(count)/1e6) + "M"
}

// Count returns a number and its noun, which takes an s in the plural.
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return strconv.Itoa(number) + " " + noun
}

// Duration shortens a time, as in 0.4s, 12s and 2m5s.
func Duration(d time.Duration) string {
	if d < 10*time.Second && d%time.Second != 0 {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// Age says roughly how long ago something was, as in now, 5m and 3d.
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	for _, unit := range [...]struct {
		length time.Duration
		name   string
	}{{365 * day, "y"}, {30 * day, "mo"}, {day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}} {
		if d >= unit.length {
			return strconv.Itoa(int(d/unit.length)) + unit.name
		}
	}
	return "now"
}

// Path shortens a path for display: relative to the working directory if it is below it, or else as [HomePath] does.
func (l *Look) Path(path string) string {
	if relative, ok := fspath.Below(l.Dir, path); ok {
		return text.OneLine(relative)
	}
	return HomePath(path)
}

// HomePath writes the home folder in a path as ~.
func HomePath(path string) string { return text.OneLine(fspath.WithTilde(path)) }

// Ending cuts a path to a width. It keeps the end, which tells one folder from another.
func Ending(path string, width int) string {
	if over := text.Width(path) - width; over > 0 {
		return "…" + text.Slice(path, over+1, width)
	}
	return path
}

// Excerpt returns the start of a long text as one safe line, without reading all of it.
func Excerpt(s string) string {
	const enough = 600 // bytes; more than a row of a list shows
	return text.OneLine(strings.ToValidUTF8(s[:min(len(s), enough)], ""))
}

// KeepStyles makes an extension's text safe, as [text.Sanitize] does, but leaves its colours and links.
func KeepStyles(s string) string {
	var out strings.Builder
	for unit := range text.Units(s) {
		isStyle := strings.HasPrefix(unit, "\x1b[") && strings.TrimLeft(unit[2:], "0123456789;:") == "m"
		isLink := strings.HasPrefix(unit, "\x1b]8;") && (strings.HasSuffix(unit, "\a") || strings.HasSuffix(unit, "\x1b\\"))
		if !isStyle && !isLink {
			unit = text.Sanitize(unit)
		}
		out.WriteString(unit)
	}
	return out.String()
}
