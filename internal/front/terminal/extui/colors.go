package extui

import (
	"image/color"
	"slices"
)

type rgb struct {
	R uint8 `json:"r"`
	G uint8 `json:"g"`
	B uint8 `json:"b"`
}

// terminalColors is what the terminal has reported of itself. Tau asks at the start and after each change.
type terminalColors struct {
	Foreground *rgb   `json:"foreground,omitzero"`
	Background *rgb   `json:"background,omitzero"`
	Palette    []*rgb `json:"palette,omitzero"`
}

func rgbOf(c color.Color) *rgb {
	if c == nil {
		return nil
	}
	r, g, b, _ := c.RGBA()
	return &rgb{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8)}
}

func (b *bridge) colors() terminalColors {
	known := b.surface.TerminalColors()
	colors := terminalColors{Foreground: rgbOf(known.Foreground), Background: rgbOf(known.Background)}
	if !slices.Contains(known.Palette[:], nil) {
		for _, c := range known.Palette {
			colors.Palette = append(colors.Palette, rgbOf(c))
		}
	}
	return colors
}

// followColors tells the host when the terminal has reported other colours.
func (b *bridge) followColors() {
	if known := b.surface.TerminalColors(); known != b.toldColors {
		turned := known.Appearance() != b.toldColors.Appearance()
		b.toldColors = known
		b.conn.Notify("draw.colors", map[string]any{"scheme": known.Appearance(), "turned": turned})
	}
}
