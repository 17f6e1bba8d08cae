// Package draw is the Go half of pi-tui: the text functions, keys, Markdown and
// editors that the classes in ../ts/pi-tui are handles on. It needs no screen.
package draw

import (
	"strings"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/fuzzy"
	"github.com/tau/tau/internal/tui/image"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/markdown"
	"github.com/tau/tau/internal/tui/text"
)

// Attach serves a new host process everything in this package.
func Attach(conn *protocol.Conn) {
	for name, object := range Pure() {
		conn.Serve(name, object)
	}
	conn.Serve("look", LookObject(plainLook))
	conn.Serve("fields", (&fields{conn: conn, open: map[int]*field{}}).object())
}

// Pure returns the objects that keep no state, and so may run in any process.
func Pure() protocol.Objects {
	return protocol.Objects{
		"text": { // protocol: text
			"width":    protocol.Pure(text.Width),
			"strip":    protocol.Pure(text.Strip),
			"sanitize": protocol.Pure(text.Sanitize),
			"wrap":     protocol.Pure(func(p span) []string { return text.Wrap(p.Text, int(p.Width)) }),
			"slice":    protocol.Pure(func(p span) string { return text.Slice(p.Text, int(p.Start), int(p.Width)) }),
			"overlay":  protocol.Pure(func(p span) string { return text.Overlay(p.Text, p.Over, int(p.Start), int(p.Width)) }),
			"link":     protocol.Pure(func(p [2]string) string { return text.Link(p[0], p[1]) }),
			"linkAt":   protocol.Pure(func(p span) string { return text.LinkAt(p.Text, int(p.Start)) }),
			"frame":    protocol.Pure(frame),
			"fuzzy":    protocol.Pure(scores),
		},
		"keys": { // protocol: keys
			"matches":  protocol.Pure(func(p [2]string) bool { return keys.Matches(p[0], p[1]) }),
			"describe": protocol.Pure(describeKey),
			"actions":  protocol.Getter(actions),
		},
		"render": { // protocol: render
			"markdown":  protocol.Pure(renderMarkdown),
			"blocks":    protocol.Pure(lex),
			"html":      protocol.Func(toHTML),
			"language":  protocol.Pure(markdown.LanguageOf),
			"theme":     protocol.Func(makeTheme),
			"color":     protocol.Func(resolveColor),
			"mix":       protocol.Func(mixColors),
			"oklch":     protocol.Func(toOKLCH),
			"imageSize": protocol.Pure(func(data []byte) [2]int { w, h := image.Size(data); return [2]int{w, h} }),
		},
	}
}

// span is columns of a text. Extensions compute widths, so they may have fractions.
type span struct {
	Text  string  `json:"text"`
	Over  string  `json:"over"`
	Start float64 `json:"start"`
	Width float64 `json:"width"`
}

type framing struct {
	Lines      []string `json:"lines"`
	Wrap       bool     `json:"wrap"`
	Width      int      `json:"width"`
	PadX       int      `json:"padX"`
	PadY       int      `json:"padY"`
	Background sample   `json:"background"`
}

// frame pads every line to the whole width, as Pi's components do.
func frame(p framing) []string {
	lines := p.Lines
	if p.Wrap {
		lines = nil
		for _, line := range p.Lines {
			lines = append(lines, text.Wrap(strings.ReplaceAll(line, "\t", text.Tab), tui.Inner(p.Width, p.PadX))...)
		}
	}
	return tui.Frame(lines, p.Width, p.PadX, max(p.PadY, 0), p.Background.style())
}

type search struct {
	Query string   `json:"query"`
	Texts []string `json:"texts"`
}

// scores gives each text's score for a query, or nil where it does not match.
func scores(p search) []*float64 {
	query, all := fuzzy.NewQuery(p.Query), make([]*float64, len(p.Texts))
	for i, candidate := range p.Texts {
		if score, ok := query.Score(candidate); ok {
			all[i] = &score
		}
	}
	return all
}

type key struct {
	ID      string `json:"id,omitzero"`
	Text    string `json:"text,omitzero"`
	Release bool   `json:"release"`
	Repeat  bool   `json:"repeat"`
}

func describeKey(data string) key {
	return key{keys.Parse(data), keys.Text(data), keys.IsRelease(data), keys.IsRepeat(data)}
}

type action struct {
	DefaultKeys []string `json:"defaultKeys"`
	Description string   `json:"description"`
}

func actions() map[string]action {
	all := map[string]action{}
	for _, a := range keys.Actions() {
		all[a.ID] = action{a.Defaults, a.Description}
	}
	return all
}
