package screen

import (
	"slices"
	"strings"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

// Extent is a number of cells, or a percentage of those available.
type Extent struct {
	Value   float64 `json:"value"`
	Percent bool    `json:"percent"`
}

func (e *Extent) of(total, unset int) int {
	switch {
	case e == nil:
		return unset
	case e.Percent:
		return int(e.Value * float64(total) / 100)
	}
	return int(e.Value)
}

// Margin is the cells that an overlay keeps clear of each edge.
type Margin struct {
	Top    int `json:"top"`
	Right  int `json:"right"`
	Bottom int `json:"bottom"`
	Left   int `json:"left"`
}

// Placement says where an overlay goes. The zero value is 80 columns wide, or
// as many as there are, in the centre.
type Placement struct {
	Width     *Extent `json:"width"`
	MinWidth  int     `json:"minWidth"`
	MaxHeight *Extent `json:"maxHeight"`
	// Anchor names an edge or a corner, as in "top-left" or "right-center".
	Anchor string `json:"anchor"`
	// Row and Col overrule the anchor. A percentage is of the free space.
	Row     *Extent `json:"row"`
	Col     *Extent `json:"col"`
	OffsetX int     `json:"offsetX"`
	OffsetY int     `json:"offsetY"`
	Margin  Margin  `json:"margin"`
	// NonCapturing leaves the keyboard where it is.
	NonCapturing bool `json:"nonCapturing"`
}

// Bounds is a rectangle of cells.
type Bounds struct {
	Row    int `json:"row"`
	Col    int `json:"col"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// An Overlay is a component drawn over the others.
type Overlay struct {
	Placement
	screen    *Screen
	component tui.Component
	claim     claim
	hidden    bool
	bounds    Bounds
}

// ShowOverlay draws c on top of everything until Close.
func (s *Screen) ShowOverlay(c tui.Component, placement Placement) *Overlay {
	o := &Overlay{Placement: placement, screen: s, component: c}
	o.claim = claim{c, o}
	s.overlays = append(s.overlays, o)
	if !o.NonCapturing {
		o.Focus()
	}
	return o
}

// Close removes the overlay for good.
func (o *Overlay) Close() {
	o.screen.overlays = slices.DeleteFunc(o.screen.overlays, func(other *Overlay) bool { return other == o })
	o.Unfocus()
}

// Focus gives the overlay the keyboard and brings it to the front.
func (o *Overlay) Focus() {
	s := o.screen
	if i := slices.Index(s.overlays, o); i >= 0 {
		s.overlays = append(slices.Delete(s.overlays, i, i+1), o)
		s.focus.drop(&o.claim)
		s.focus.claims = append(s.focus.claims, &o.claim)
		s.updateFocus()
	}
}

// Unfocus gives the keyboard back to whoever had it before.
func (o *Overlay) Unfocus() {
	o.screen.focus.drop(&o.claim)
	o.screen.updateFocus()
}

// SetHidden takes the overlay out of sight, and the keyboard from it, or undoes that.
func (o *Overlay) SetHidden(hidden bool) {
	o.hidden = hidden
	o.screen.updateFocus()
}

// Focused reports whether the overlay has the keyboard.
func (o *Overlay) Focused() bool { return o.screen.focus.current == &o.claim }

// Bounds returns where the overlay was last drawn.
func (o *Overlay) Bounds() Bounds { return o.bounds }

func (o *Overlay) visible() bool { return !o.hidden }

// layout renders the overlay for a screen of that size, and places it.
func (o *Overlay) layout(width, height int) []string {
	m := Margin{max(o.Margin.Top, 0), max(o.Margin.Right, 0), max(o.Margin.Bottom, 0), max(o.Margin.Left, 0)}
	roomX, roomY := max(width-m.Left-m.Right, 1), max(height-m.Top-m.Bottom, 1)
	b := Bounds{Width: max(min(max(o.Width.of(width, 80), o.MinWidth), roomX), 1)}
	lines := o.component.Render(b.Width)
	b.Height = min(len(lines), max(o.MaxHeight.of(height, height), 1), roomY)
	b.Row = o.position(o.Row, "top", "bottom", m.Top, roomY-b.Height, o.OffsetY)
	b.Col = o.position(o.Col, "left", "right", m.Left, roomX-b.Width, o.OffsetX)
	b.Row, b.Col = min(b.Row, height-b.Height), min(b.Col, width-b.Width)
	o.bounds = b
	return lines[:b.Height]
}

// position places the overlay on one axis, which has free cells after a margin.
func (o *Overlay) position(explicit *Extent, low, high string, margin, free, offset int) int {
	at := free / 2
	switch {
	case explicit != nil && explicit.Percent:
		at = explicit.of(free, 0)
	case explicit != nil:
		at = explicit.of(free, 0) - margin
	case strings.Contains(o.Anchor, low):
		at = 0
	case strings.Contains(o.Anchor, high):
		at = free
	}
	return margin + max(min(at+offset, free), 0)
}

func (s *Screen) hasOverlay() bool { return slices.ContainsFunc(s.overlays, (*Overlay).visible) }

// drawOverlays changes rows, which are the whole screen's.
func (s *Screen) drawOverlays(rows []string) {
	for _, o := range s.overlays {
		if !o.visible() {
			continue
		}
		for i, line := range o.layout(s.width, len(rows)) {
			row := &rows[o.bounds.Row+i]
			*row = text.Overlay(*row, line, o.bounds.Col, o.bounds.Width)
		}
	}
}
