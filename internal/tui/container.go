package tui

import (
	"strings"

	"github.com/tau/tau/internal/tui/text"
)

// Container stacks its children from top to bottom. Nil children are skipped.
type Container struct {
	Children []Component
}

// Stack returns a container of children.
func Stack(children ...Component) *Container { return &Container{Children: children} }

// Add appends children.
func (c *Container) Add(children ...Component) { c.Children = append(c.Children, children...) }

// Render implements [Component].
func (c *Container) Render(width int) []string {
	var lines []string
	for _, child := range c.Children {
		if child != nil {
			lines = append(lines, child.Render(width)...)
		}
	}
	return lines
}

// Invalidate implements [Component].
func (c *Container) Invalidate() {
	for _, child := range c.Children {
		if child != nil {
			child.Invalidate()
		}
	}
}

// HandleMouse passes the event to the child under it.
func (c *Container) HandleMouse(m Mouse) bool {
	for _, child := range c.Children {
		if child == nil {
			continue
		}
		if m.Height = len(child.Render(m.Width)); m.Y >= 0 && m.Y < m.Height {
			return SendMouse(child, m)
		}
		m.Y -= m.Height
	}
	return false
}

// Inner returns the columns left between two paddings, and at least one.
func Inner(width, padX int) int { return max(width-2*padX, 1) }

// Frame puts padding around lines. With a background, each line is also filled
// to the whole width. No lines give no frame.
func Frame(lines []string, width, padX, padY int, background Style) []string {
	if len(lines) == 0 {
		return nil
	}
	margin := text.Spaces(min(padX, (width-1)/2))
	framed := make([]string, len(lines)+2*padY)
	for i, line := range lines {
		framed[padY+i] = margin + line
	}
	if background == nil {
		return framed
	}
	on, off, _ := strings.Cut(background("\x00"), "\x00")
	// Whatever ends the background inside a line would leave a hole in it.
	mend := strings.NewReplacer("\x1b[0m", "\x1b[0m"+on, "\x1b[m", "\x1b[m"+on, "\x1b[49m", on)
	for i, line := range framed {
		framed[i] = on + mend.Replace(text.Pad(line, width)) + off
	}
	return framed
}
