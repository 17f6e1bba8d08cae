package theme

import (
	"math"

	"github.com/lucasb-eyer/go-colorful"
)

// The layout of xterm's palette: sixteen colours that the user may change, a cube of 6×6×6, and a ramp of greys.
const (
	cubeStart = 16
	greyStart = 232
)

// paletteValue returns the usual value of a palette entry.
func paletteValue(index uint8) colorful.Color {
	channel := func(step uint8) float64 { return float64(min(step, 1)*55+step*40) / 255 }
	switch {
	case index >= greyStart:
		grey := float64(8+10*(index-greyStart)) / 255
		return colorful.Color{R: grey, G: grey, B: grey}
	case index >= cubeStart:
		index -= cubeStart
		return colorful.Color{R: channel(index / 36), G: channel(index / 6 % 6), B: channel(index % 6)}
	}
	// The low three bits are red, green and blue, and the fourth brightens.
	bit := func(n uint8) float64 { return float64(index>>n&1) * 2 / 3 }
	bright := bit(3) / 2
	return colorful.Color{R: bit(0) + bright, G: bit(1) + bright, B: bit(2) + bright}
}

// nearestEntry returns the palette entry from first to last that is most like a colour.
func nearestEntry(c colorful.Color, first, last int) (nearest uint8) {
	least := math.Inf(1)
	for i := first; i <= last; i++ {
		entry := paletteValue(uint8(i))
		r, g, b := c.R-entry.R, c.G-entry.G, c.B-entry.B
		if distance := 3*r*r + 4*g*g + 2*b*b; distance < least { // weighted as the eye is
			least, nearest = distance, uint8(i)
		}
	}
	return nearest
}
