package theme

import (
	"sync"

	"github.com/lucasb-eyer/go-colorful"
)

// A role says how the system theme makes a token's colour.
type role struct {
	// hue is the palette entry that the colour is based on, or neutral.
	hue uint8
	// contrast is the least ratio that a foreground keeps against every panel.
	// Neutral roles aim at it exactly, which is what makes them recede. Zero
	// keeps the terminal's foreground.
	contrast float64
}

const (
	neutral uint8 = iota
	red
	green
	yellow
	blue
	magenta
	cyan
)

const (
	readable = 4.5 // WCAG's least contrast for body text
	userStep = 1.6 // how much more the user's messages stand out than other panels
)

var roles = sync.OnceValue(func() map[Token]role {
	all := map[Token]role{}
	assign := func(r role, tokens ...Token) {
		for _, token := range tokens {
			all[token] = r
		}
	}
	assign(role{}, Text, UserMessageText, CustomMessageText, ToolTitle, SearchMatchText, MdCodeBlock, SyntaxVariable)
	assign(role{neutral, 5.5}, Muted, ToolOutput, ThinkingText, MdQuote, ToolDiffContext, SyntaxOperator, SyntaxPunctuation, ScrollbarThumb)
	assign(role{neutral, 3.6}, Dim, MdLinkURL, SyntaxComment, MdCodeBlockBorder, ThinkingMinimal)
	assign(role{neutral, 2.1}, BorderMuted, MdHr, MdQuoteBorder, ScrollbarTrack, ThinkingOff)
	assign(role{red, readable}, Error, ToolDiffRemoved, ThinkingMax)
	assign(role{green, readable}, Success, ToolDiffAdded, SyntaxString, BashMode)
	assign(role{yellow, readable}, Warning, SyntaxNumber, ThinkingXHigh)
	assign(role{blue, readable}, MdLink, MdHeading, SyntaxFunction)
	assign(role{blue, 3}, Border, ThinkingMedium)
	assign(role{magenta, readable}, CustomMessageLabel, SyntaxKeyword, ThinkingHigh)
	assign(role{cyan, readable}, Accent, BorderAccent, MdCode, MdListBullet, SyntaxType)
	assign(role{cyan, 3}, ThinkingLow)

	assign(role{hue: neutral}, ToolPendingBg)
	assign(role{hue: red}, ToolErrorBg)
	assign(role{hue: green}, ToolSuccessBg)
	assign(role{hue: yellow}, SearchMatchBg)
	assign(role{hue: blue}, UserMessageBg, SelectedBg)
	assign(role{hue: magenta}, CustomMessageBg)
	return all
})

// System returns the theme that takes its colours from the terminal.
func System(terminal Terminal) *Theme {
	colorOf := paletteColor
	if terminal.Background != nil && terminal.Depth >= Colors256 {
		colorOf = newDeriver(terminal).color
	}
	colors, made := map[Token]Color{}, map[role]Color{}
	for token, r := range roles() {
		color, ok := made[r]
		if !ok || token.IsBackground() {
			color = colorOf(token, r)
		}
		if !token.IsBackground() {
			made[r] = color
		}
		colors[token] = color
	}
	return New(SystemName, colors, terminal.Appearance(), terminal)
}

// paletteColor leaves the colours to the terminal. That suits any background, but allows no panels.
func paletteColor(token Token, r role) Color {
	switch {
	case token.IsBackground() || r.contrast == 0:
		return Color{}
	case r.hue == neutral:
		return Color{kind: faint}
	}
	return Indexed(r.hue)
}

// deriver places the palette's hues against the terminal's real background.
type deriver struct {
	terminal   Terminal
	foreground colorful.Color
	background colorful.Color
	// far is the lightness, 0 or 1, that is furthest from the background's.
	far float64
	// strongest are the two panels that come nearest to the text.
	strongest [2]colorful.Color
}

func newDeriver(terminal Terminal) deriver {
	d := deriver{terminal: terminal}
	d.foreground, d.background = terminal.defaults(terminal.Appearance())
	if terminal.Appearance() == Dark {
		d.far = 1
	}
	d.strongest = [2]colorful.Color{d.panel(blue, userStep), d.panel(red, 1)}
	return d
}

func (d deriver) color(token Token, r role) Color {
	switch {
	case token == SelectedBg || token == SearchMatchBg:
		return rgb(d.panel(r.hue, 2))
	case token == UserMessageBg:
		return rgb(d.panel(r.hue, userStep))
	case token.IsBackground():
		return rgb(d.panel(r.hue, 1))
	case r.contrast == 0 && d.leastContrast(d.foreground) >= readable:
		return Color{}
	case r.contrast == 0:
		return rgb(d.lift(d.foreground, readable))
	case r.hue == neutral:
		return rgb(d.lift(d.background, r.contrast))
	}
	return rgb(d.lift(d.base(r.hue), r.contrast))
}

// base returns a palette entry, or a colour of our own if the terminal did not report it.
func (d deriver) base(hue uint8) colorful.Color {
	if reported := d.terminal.Palette[hue]; reported != nil {
		return toColorful(reported)
	}
	angles := [...]float64{red: 22, green: 148, yellow: 82, blue: 256, magenta: 312, cyan: 198}
	return oklch(0.55+0.2*d.far, 0.115, angles[hue])
}

// panel returns the background, moved a step towards the text and tinted with a hue.
func (d deriver) panel(hue uint8, step float64) colorful.Color {
	lightness, chroma, angle := d.background.OkLch()
	if d.far == 1 {
		lightness = max(lightness, 0.16) + 0.04*step // near black, a step would not show
	} else {
		lightness -= 0.03 * step
	}
	if hue != neutral {
		_, _, angle = d.base(hue).OkLch()
		chroma = 0.016 * step
		if hue == red {
			chroma *= 2 // a failure should catch the eye
		}
	}
	return oklch(lightness, chroma, angle)
}

// leastContrast returns a colour's contrast on the panel where it is lowest.
func (d deriver) leastContrast(c colorful.Color) float64 {
	return min(contrast(c, d.strongest[0]), contrast(c, d.strongest[1]))
}

// lift moves a colour away from the background until it has the contrast.
func (d deriver) lift(c colorful.Color, least float64) colorful.Color {
	if d.leastContrast(c) >= least {
		return c
	}
	lightness, chroma, angle := c.OkLch()
	at := func(share float64) colorful.Color { return oklch(d.far+share*(lightness-d.far), chroma, angle) }
	const rounding = 0.08 // lost when the channels become bytes
	return at(largest(1, func(share float64) bool { return d.leastContrast(at(share)) >= least+rounding }))
}
