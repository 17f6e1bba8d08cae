package theme

import (
	"image/color"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
)

// Terminal is what is known of a terminal's colours. Those that it has not reported are nil.
type Terminal struct {
	Depth      Depth
	Foreground color.Color
	Background color.Color
	Palette    [16]color.Color
	// Scheme is the appearance to assume while the background is unknown.
	Scheme Appearance
}

// Appearance says whether the terminal is dark or light. It is dark for all we know.
func (t Terminal) Appearance() Appearance {
	switch {
	case t.Background != nil:
		return appearanceOf(toColorful(t.Background))
	case t.Scheme != "":
		return t.Scheme
	}
	return Dark
}

// SchemeOf reads the value of the COLORFGBG variable, whose last field is the
// background's palette index. It returns "" if there is none.
func SchemeOf(colorFgBg string) Appearance {
	index, err := strconv.Atoi(colorFgBg[strings.LastIndex(colorFgBg, ";")+1:])
	switch {
	case err != nil || index < 0 || index > 15:
		return ""
	case index == 7 || index > 8:
		return Light
	}
	return Dark
}

// defaults returns the terminal's own colours, or white and black in the order of the appearance.
func (t Terminal) defaults(appearance Appearance) (foreground, background colorful.Color) {
	foreground, background = colorful.Color{R: 1, G: 1, B: 1}, colorful.Color{}
	if appearance == Light {
		foreground, background = background, foreground
	}
	if t.Foreground != nil {
		foreground = toColorful(t.Foreground)
	}
	if t.Background != nil {
		background = toColorful(t.Background)
	}
	return foreground, background
}

func appearanceOf(background colorful.Color) Appearance {
	if contrast(background, colorful.Color{}) > contrast(background, colorful.Color{R: 1, G: 1, B: 1}) {
		return Light
	}
	return Dark
}

func toColorful(c color.Color) colorful.Color {
	converted, _ := colorful.MakeColor(c) // fails only for transparent colours
	return converted
}
