package image

import (
	"bytes"
	"image"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi/kitty"

	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/text"
)

func TestProtocols(t *testing.T) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 400, 200)), nil); err != nil {
		t.Fatal(err)
	}
	var sent string
	draw := func(protocol term.ImageProtocol) []string {
		m := New(Options{Protocol: protocol, Write: func(s string) { sent += s }, MaxWidth: 20}, photo.Bytes(), "image/jpeg")
		m.Render(100)
		return m.Render(80)
	}
	if lines := draw(""); len(lines) != 1 || lines[0] != "[Image: image/jpeg 400x200]" {
		t.Errorf("without a protocol: %q", lines)
	}
	if lines := draw(term.ITerm2); len(lines) != 5 || !strings.HasPrefix(lines[4], "\x1b[4A\x1b]1337;File=") || text.Width(lines[4]) != 0 {
		t.Errorf("iTerm2: %.40q", lines)
	}
	if lines := draw(term.Kitty); len(lines) != 5 || text.Width(lines[0]) != 20 || strings.Count(sent, ";iVBORw0KGgo") != 1 {
		t.Errorf("kitty must get one PNG and 20 by 5 placeholders: %q after %.80q", lines, sent)
	}
}

func TestRowMarksAreKittys(t *testing.T) {
	for row, mark := range []rune(rowMarks) {
		if mark != kitty.Diacritic(row) {
			t.Errorf("row %d is marked %U, want %U", row, mark, kitty.Diacritic(row))
		}
	}
}
