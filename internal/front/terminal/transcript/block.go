package transcript

import (
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

// scene is what every block of a transcript shares.
type scene struct {
	*look.Look
	renderers *Renderers
}

// A block is a part of the transcript that is drawn by a function, and kept until something changes.
type block struct {
	tui.Cache
	draw func(width int) []string
}

func (b *block) Render(width int) []string { return b.Lines(width, b.draw) }

// A fold is a block's choice between short and full. A click departs from the
// choice for all blocks, until that changes.
type fold struct {
	flipped bool
	from    bool
}

func (f *fold) state(general bool) bool {
	if f.from != general {
		f.flipped, f.from = false, general
	}
	return general != f.flipped
}

// click reports whether m turned the fold over.
func (f *fold) click(m tui.Mouse) bool {
	if m.Action != tui.Click || m.Button != "left" || m.Clicks > 1 {
		return false
	}
	f.flipped = !f.flipped
	return true
}

// A foldingBlock is a block with a short and a full form.
type foldingBlock struct {
	block
	fold fold
}

func (b *foldingBlock) HandleMouse(m tui.Mouse) bool {
	if !b.fold.click(m) {
		return false
	}
	b.Invalidate()
	return true
}

// A lazy block makes its content when it first comes into sight, and again for new renderers.
type lazy struct {
	scene   *scene
	make    func() tui.Component
	content tui.Component
	madeFor *Renderers
	// prompt marks a message of the user's.
	prompt bool
}

// IsLandmark lets the keys for the previous and next prompt stop at the block.
func (b *lazy) IsLandmark() bool { return b.prompt }

func (b *lazy) Render(width int) []string {
	if b.content == nil || b.madeFor != b.scene.renderers {
		b.content, b.madeFor = b.make(), b.scene.renderers
	}
	return b.content.Render(width)
}

func (b *lazy) Invalidate() {
	if b.content != nil {
		b.content.Invalidate()
	}
}

func (b *lazy) HandleMouse(m tui.Mouse) bool { return b.content != nil && tui.SendMouse(b.content, m) }

// pictures draws images, or names them where they cannot be shown.
func (s *scene) pictures(images []ai.Image, width int) (lines []string) {
	for _, image := range images {
		if s.Picture != nil && s.Settings.Terminal.ShowImages {
			lines = append(lines, look.Spaced(s.Picture(image).Render(width))...)
			continue
		}
		lines = append(lines, s.Padded(width, func(width int) []string {
			return text.Wrap(s.Dim("["+text.OneLine(image.MimeType)+"]"), width)
		})...)
	}
	return lines
}
