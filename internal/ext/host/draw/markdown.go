package draw

import (
	"strings"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/markdown"
)

// sample is what a style function of JavaScript's makes of a NUL. Go cannot
// call the function, but can put other text in the NUL's place.
type sample string

func (s sample) style() tui.Style {
	on, off, keepsText := strings.Cut(string(s), "\x00")
	return func(text string) string {
		if !keepsText {
			return on
		}
		if strings.HasPrefix(off, "\x1b") && off != "\x1b[49m" { // so that styles nest
			text = strings.ReplaceAll(text, off, off+on)
		}
		return on + text + off
	}
}

type document struct {
	Text       string            `json:"text"`
	Width      int               `json:"width"`
	PadX       int               `json:"padX"`
	PadY       int               `json:"padY"`
	Styles     map[string]sample `json:"styles"`
	CodeIndent string            `json:"codeIndent"`
	Hyperlinks bool              `json:"hyperlinks"`
	// Highlighted holds blocks of code by language, a newline and the code. It is
	// nil if the theme does not highlight.
	Highlighted map[string][]string `json:"highlighted"`
}

type drawnDocument struct {
	Lines []string `json:"lines"`
	// Code has the key of each block. JavaScript highlights the new ones and asks again.
	Code []string `json:"code"`
}

func renderMarkdown(d document) (drawn drawnDocument) {
	style := func(name string) tui.Style { return d.Styles[name].style() }
	styles := markdown.Styles{
		Heading: style("heading"), Link: style("link"), LinkURL: style("linkUrl"), Code: style("code"),
		CodeBlock: style("codeBlock"), CodeBlockBorder: style("codeBlockBorder"), CodeIndent: d.CodeIndent,
		Quote: style("quote"), QuoteBorder: style("quoteBorder"), Rule: style("hr"), ListBullet: style("listBullet"),
		Bold: style("bold"), Italic: style("italic"), Strikethrough: style("strikethrough"), Underline: style("underline"),
	}
	if d.Highlighted != nil {
		styles.Highlight = func(code, language string) []string {
			key := language + "\n" + code
			drawn.Code = append(drawn.Code, key)
			return d.Highlighted[key]
		}
	}
	drawn.Lines = markdown.New(d.Text, markdown.Options{
		Styles: styles, PadX: d.PadX, PadY: max(d.PadY, 0), Base: style("base"), Background: style("background"),
		Hyperlinks: d.Hyperlinks, KeepEscapes: true,
	}).Render(d.Width)
	return drawn
}
