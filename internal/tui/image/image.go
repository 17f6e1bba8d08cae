// Package image shows a picture among lines of text.
package image

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"image"
	_ "image/gif" // The formats that models accept.
	_ "image/jpeg"
	"math"

	_ "golang.org/x/image/webp" // and the one that the standard library lacks

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/text"
)

// maxPixels bounds what is decoded for display.
const maxPixels = 50_000_000

// Options say how the terminal shows pictures.
type Options struct {
	// Protocol is empty for a terminal that shows none; a line of text stands in.
	Protocol term.ImageProtocol
	// Write sends a picture to the terminal ahead of the lines that place it.
	Write func(string)
	// CellAspect is a cell's height over its width; 0 means 2.
	CellAspect float64
	// MaxWidth and MaxHeight are in cells; 0 means 60 and 30.
	MaxWidth, MaxHeight int
	Fallback            tui.Style
}

// Image is a component that shows one picture.
type Image struct {
	tui.Cache
	options Options
	data    []byte
	mime    string
	kittyID uint32 // 0 until the terminal has the picture
}

// New returns a component for an encoded picture, which it reads when first drawn.
func New(options Options, data []byte, mime string) *Image {
	return &Image{options: options, data: data, mime: mime}
}

// Size returns a picture's width and height in pixels, or zeros if it is none.
func Size(data []byte) (width, height int) {
	config, _, _ := image.DecodeConfig(bytes.NewReader(data))
	return config.Width, config.Height
}

// Render implements [tui.Component].
func (m *Image) Render(width int) []string { return m.Lines(width, m.render) }

func (m *Image) render(width int) []string {
	w, h := Size(m.data)
	if w > 0 && h > 0 && w*h <= maxPixels {
		switch columns, rows := m.cells(w, h, width); {
		case m.options.Protocol == term.ITerm2:
			return m.iterm2(columns, rows)
		case m.options.Protocol == term.Kitty && m.upload() == nil:
			return m.placeholders(columns, rows)
		}
	}
	label := fmt.Sprintf("[Image: %s %dx%d]", text.OneLine(m.mime), w, h)
	return []string{m.options.Fallback.Apply(text.Truncate(label, width, "…"))}
}

// cells returns the largest size that fits and keeps the picture's shape.
func (m *Image) cells(w, h, width int) (columns, rows int) {
	const narrowestCell = 8 // in pixels; an icon is not blown up
	o := m.options
	rowsPerColumn := float64(h) / float64(w) / cmp.Or(o.CellAspect, 2)
	maxRows := min(cmp.Or(o.MaxHeight, 30), len([]rune(rowMarks)))
	columns = max(min(cmp.Or(o.MaxWidth, 60), width-2, w/narrowestCell, int(float64(maxRows)/rowsPerColumn)), 1)
	return columns, max(min(int(math.Ceil(float64(columns)*rowsPerColumn)), maxRows), 1)
}

// iterm2 draws from the last row, so that clearing the others cannot erase it.
func (m *Image) iterm2(columns, rows int) []string {
	lines := make([]string, rows)
	if rows > 1 {
		lines[rows-1] = fmt.Sprintf("\x1b[%dA", rows-1)
	}
	lines[rows-1] += fmt.Sprintf("\x1b]1337;File=inline=1;size=%d;width=%d;height=%d:%s\a",
		len(m.data), columns, rows, base64.StdEncoding.EncodeToString(m.data))
	return lines
}
