package term

import (
	"fmt"
	"image/color"
	"strconv"
	"strings"
)

// An Event is a [Key], [Mouse], [Resize], [Focus], [Colors] or [Closed].
type Event interface{ event() }

// Key is the raw bytes of one key, or a whole bracketed paste with its markers.
type Key string

// Mouse is a report of a button or the wheel.
type Mouse struct {
	X, Y             int // from zero
	Button           Button
	Release, Motion  bool
	Shift, Alt, Ctrl bool
}

// Button is a mouse button, numbered as in xterm's reports.
type Button int

// The buttons.
const (
	Left      Button = 0
	Middle    Button = 1
	Right     Button = 2
	WheelUp   Button = 64
	WheelDown Button = 65
)

// Resize says that the size may have changed.
type Resize struct{}

// Focus says that the terminal's window has gained the focus, or lost it. Not every terminal says so.
type Focus bool

// The reports that [Focus] stands for.
const (
	FocusGained = "\x1b[I"
	FocusLost   = "\x1b[O"
)

// Colors is the terminal's own colour scheme. It arrives shortly after the
// start, and again when the scheme changes. What the terminal did not report is nil.
type Colors struct {
	Foreground, Background *color.RGBA
	// Palette holds the 16 ANSI colours.
	Palette []color.RGBA
}

// Closed says that the terminal is gone.
type Closed struct{ Err error }

func (Key) event()    {}
func (Mouse) event()  {}
func (Resize) event() {}
func (Focus) event()  {}
func (Colors) event() {}
func (Closed) event() {}

// parseMouse reads a report in the SGR encoding, or in the one before it.
func parseMouse(sequence string) (m Mouse, ok bool) {
	var code int
	var final rune
	switch {
	case strings.HasPrefix(sequence, "\x1b[<"):
		if _, err := fmt.Sscanf(sequence[3:], "%d;%d;%d%c", &code, &m.X, &m.Y, &final); err != nil {
			return m, false
		}
		m.Release = final == 'm'
	case strings.HasPrefix(sequence, "\x1b[M") && len(sequence) == 6:
		code, m.X, m.Y = int(sequence[3])-32, int(sequence[4])-32, int(sequence[5])-32
		if m.Release = code&(3|32|64) == 3; m.Release {
			code &^= 3
		}
	default:
		return m, false
	}
	m.X, m.Y = max(m.X-1, 0), max(m.Y-1, 0)
	m.Button = Button(code &^ (4 | 8 | 16 | 32))
	m.Shift, m.Alt, m.Ctrl, m.Motion = code&4 != 0, code&8 != 0, code&16 != 0, code&32 != 0
	return m, true
}

// colorReplies gathers the answers to one round of colour queries.
type colorReplies struct {
	colors  Colors
	palette [16]color.RGBA
	seen    uint16 // a bit for each palette entry
}

// add takes the body of an OSC reply, such as "11;rgb:ffff/ffff/dddd".
func (r *colorReplies) add(body string) {
	target, spec, _ := strings.Cut(body, ";rgb")
	_, spec, _ = strings.Cut(spec, ":")
	rgb, ok := parseRGB(spec)
	if !ok {
		return
	}
	switch target {
	case "10":
		r.colors.Foreground = &rgb
	case "11":
		r.colors.Background = &rgb
	default:
		if i, err := strconv.ParseUint(strings.TrimPrefix(target, "4;"), 10, 4); err == nil {
			r.palette[i] = rgb
			r.seen |= 1 << i
		}
	}
}

func (r colorReplies) result() Colors {
	if r.seen == 0xffff {
		r.colors.Palette = r.palette[:]
	}
	return r.colors
}

// parseRGB reads X11's notation: channels of one to four hex digits.
func parseRGB(spec string) (color.RGBA, bool) {
	parts := strings.Split(spec, "/")
	var channels [3]uint8
	if len(parts) < len(channels) {
		return color.RGBA{}, false
	}
	for i := range channels {
		value, err := strconv.ParseUint(parts[i], 16, 16)
		if err != nil || len(parts[i]) > 4 {
			return color.RGBA{}, false
		}
		full := uint64(1)<<(4*len(parts[i])) - 1
		channels[i] = uint8((value*255 + full/2) / full)
	}
	return color.RGBA{channels[0], channels[1], channels[2], 0xff}, true
}
