package theme

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
)

// Depth is how many colours a terminal shows.
type Depth int

// The depths.
const (
	NoColor Depth = iota
	Colors16
	Colors256
	TrueColor
)

// Color is a colour as a theme gives it. The zero value is the terminal's default.
type Color struct {
	kind  colorKind
	index uint8
	rgb   colorful.Color
}

type colorKind uint8

const (
	terminalDefault colorKind = iota
	faint                     // the default foreground, dimmed by the terminal
	indexed
	direct
)

// Indexed returns a colour of the terminal's palette.
func Indexed(index uint8) Color { return Color{kind: indexed, index: index} }

func rgb(c colorful.Color) Color { return Color{kind: direct, rgb: c.Clamped()} }

// ParseColor reads "", "#rgb", "#rrggbb", "oklch(L C H)" or "okhsl(H S L)".
func ParseColor(text string) (Color, error) {
	if text == "" {
		return Color{}, nil
	}
	space, arguments, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "(")
	switch space {
	case "oklch":
		if v, ok := parseChannels(arguments, [3]float64{1, 0.4, 0}); ok && v[0] <= 1 {
			return rgb(oklch(v[0], v[1], v[2])), nil
		}
	case "okhsl":
		if v, ok := parseChannels(arguments, [3]float64{0, 1, 1}); ok && v[1] <= 1 && v[2] <= 1 {
			return rgb(okhsl(v[0], v[1], v[2])), nil
		}
	default:
		if c, err := colorful.Hex(space); err == nil {
			return rgb(c), nil
		}
	}
	return Color{}, fmt.Errorf("%q is not a colour: write #rrggbb, oklch(62%% 0.1 200) or okhsl(250 60%% 55%%)", text)
}

// parseChannels reads "A B C)". full gives what 100% is for each channel, or 0 for a hue.
func parseChannels(arguments string, full [3]float64) (values [3]float64, ok bool) {
	arguments, closed := strings.CutSuffix(arguments, ")")
	fields := strings.Fields(arguments)
	if !closed || len(fields) != len(values) {
		return values, false
	}
	for i, field := range fields {
		isHue, scale := full[i] == 0, 1.0
		if isHue {
			field = strings.TrimSuffix(field, "deg")
		} else if number, percent := strings.CutSuffix(field, "%"); percent {
			field, scale = number, full[i]/100
		}
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || (value < 0 && !isHue) {
			return values, false
		}
		values[i] = value * scale
	}
	return values, true
}

// isFixed reports whether the colour looks the same in every terminal.
func (c Color) isFixed() bool { return c.kind == direct || (c.kind == indexed && c.index >= cubeStart) }

// resolve returns the value of an indexed or direct colour.
func (c Color) resolve(terminal Terminal) colorful.Color {
	if c.kind == direct {
		return c.rgb
	}
	if c.index < cubeStart && terminal.Palette[c.index] != nil {
		return toColorful(terminal.Palette[c.index])
	}
	return paletteValue(c.index)
}

func (c Color) sequence(depth Depth, background bool) string {
	switch {
	case c.kind == faint:
		return faintOn
	case c.kind == terminalDefault, depth == NoColor:
		return ""
	case background && depth == Colors16 && c.isFixed():
		return "" // none of sixteen colours passes for a tint
	}
	base := 30
	if background {
		base = 40
	}
	switch {
	case depth == TrueColor && c.kind == direct:
		r, g, b := c.rgb.RGB255()
		return fmt.Sprintf("\x1b[%d;2;%d;%d;%dm", base+8, r, g, b)
	case depth == Colors16 && c.isFixed():
		c = Indexed(nearestEntry(c.resolve(Terminal{}), 0, cubeStart-1))
	case c.kind == direct:
		c = Indexed(nearestEntry(c.rgb, cubeStart, math.MaxUint8))
	}
	if c.index >= cubeStart {
		return fmt.Sprintf("\x1b[%d;5;%dm", base+8, c.index)
	}
	return fmt.Sprintf("\x1b[%dm", base+int(c.index/8*60+c.index%8))
}
