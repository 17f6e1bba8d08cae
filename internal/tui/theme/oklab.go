package theme

import (
	"math"

	"github.com/lucasb-eyer/go-colorful"
)

// oklch returns the sRGB colour of the given lightness and hue with as much of the chroma as fits.
func oklch(lightness, chroma, hue float64) colorful.Color {
	if c := colorful.OkLch(lightness, chroma, hue); c.IsValid() {
		return c
	}
	return colorful.OkLch(lightness, min(chroma, maxChroma(lightness, hue)), hue).Clamped()
}

// okhsl converts from the space defined at https://bottosson.github.io/posts/colorpicker/.
// Saturations 0, 0.8 and 1 are pinned to three chromas, with a rational curve between them.
func okhsl(hue, saturation, lightness float64) colorful.Color {
	const k1, k2, knee = 0.206, 0.03, 0.8
	l := (lightness*lightness + k1*lightness) / ((1 + k1) / (1 + k2) * (lightness + k2))
	if lightness <= 0 || lightness >= 1 || saturation == 0 {
		return colorful.OkLch(l, 0, hue).Clamped()
	}
	slope := softMin(0.4*l, 0.8*(1-l), 2)
	most := maxChroma(l, hue)
	middle := middleChroma(l, hue, most)
	curve := func(t, slope, end float64) float64 { return t * slope / (1 - (1-slope/end)*t) }
	if saturation < knee {
		return colorful.OkLch(l, curve(saturation/knee, knee*slope, middle), hue).Clamped()
	}
	rest := curve((saturation-knee)/(1-knee), (1-knee)*middle*middle/(knee*knee*slope), most-middle)
	return colorful.OkLch(l, middle+rest, hue).Clamped()
}

// middleChroma is the chroma at saturation 0.8. The polynomials are part of the space's definition.
func middleChroma(l, hue, most float64) float64 {
	b, a := math.Sincos(hue * math.Pi / 180)
	s := 0.11516993 + 1/(7.44778970+4.15901240*b+a*(-2.19557347+1.75198401*b+
		a*(-2.13704948-10.02301043*b+a*(-4.24894561+5.38770819*b+4.69891013*a))))
	t := 0.11239642 + 1/(1.61320320-0.68124379*b+a*(0.40370612+0.90148123*b+
		a*(-0.27087943+0.61223990*b+a*(0.00299215-0.45399568*b-0.14661872*a))))
	cuspL, cuspC := cusp(hue)
	triangle := min(l*cuspC/cuspL, (1-l)*cuspC/(1-cuspL))
	return 0.9 * most / triangle * softMin(l*s, (1-l)*t, 4)
}

// cusp returns the lightness and chroma of a hue's most colourful sRGB colour.
func cusp(hue float64) (lightness, chroma float64) {
	linear := func(chroma float64) (r, g, b float64) {
		return colorful.XyzToLinearRgb(colorful.OkLchToXyz(1, chroma, hue))
	}
	saturation := largest(1, func(chroma float64) bool {
		r, g, b := linear(chroma)
		return min(r, g, b) >= 0
	})
	r, g, b := linear(saturation)
	lightness = math.Cbrt(1 / max(r, g, b))
	return lightness, lightness * saturation
}

func maxChroma(lightness, hue float64) float64 {
	return largest(0.4, func(chroma float64) bool { return colorful.OkLch(lightness, chroma, hue).IsValid() })
}

func softMin(a, b, power float64) float64 {
	return math.Pow(math.Pow(a, -power)+math.Pow(b, -power), -1/power)
}

// largest bisects for the largest value up to limit that holds.
func largest(limit float64, holds func(float64) bool) float64 {
	low, high := 0.0, limit
	for range 16 {
		if middle := (low + high) / 2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// contrast returns the WCAG 2 contrast ratio of two colours.
func contrast(a, b colorful.Color) float64 {
	_, ya, _ := a.Xyz()
	_, yb, _ := b.Xyz()
	return (max(ya, yb) + 0.05) / (min(ya, yb) + 0.05)
}
