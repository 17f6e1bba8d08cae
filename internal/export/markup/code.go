package markup

import (
	"html"
	"html/template"
	"path/filepath"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// Highlighter colours code, up to a total amount. Lexing is the slowest part
// of rendering by far, so the amount bounds the time that a page takes. It is
// safe for concurrent use.
type Highlighter struct {
	mu     sync.Mutex
	budget int
	done   map[snippet]template.HTML
}

type snippet struct{ code, language string }

// NewHighlighter returns a highlighter that leaves code plain after so many bytes.
func NewHighlighter(budget int) *Highlighter {
	return &Highlighter{budget: budget, done: map[snippet]template.HTML{}}
}

// Code returns code as HTML, in which no element spans lines. The language is
// a name or the name of a file. A nil Highlighter leaves all code plain.
func (h *Highlighter) Code(code, language string) template.HTML {
	if h == nil || language == "" {
		return escape(code)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if coloured, ok := h.done[snippet{code, language}]; ok {
		return coloured
	}
	if len(code) > h.budget {
		return escape(code)
	}
	h.budget -= len(code)
	coloured := highlight(code, lexerFor(language))
	h.done[snippet{strings.Clone(code), strings.Clone(language)}] = coloured // they may be parts of a long document
	return coloured
}

func escape(text string) template.HTML { return template.HTML(html.EscapeString(text)) }

func highlight(code string, lexer chroma.Lexer) template.HTML {
	if lexer == nil {
		return escape(code)
	}
	// Many rules end only at a line feed.
	tokens, err := chroma.Coalesce(lexer).Tokenise(&chroma.TokeniseOptions{State: "root"}, code+"\n")
	if err != nil {
		return escape(code)
	}
	var out strings.Builder
	for token := range tokens {
		class := classOf(token.Type)
		for line := range strings.Lines(token.Value) {
			if run := strings.TrimSuffix(line, "\n"); class != "" && run != "" {
				out.WriteString(`<span class="` + class + `">` + html.EscapeString(run) + "</span>" + line[len(run):])
			} else {
				out.WriteString(html.EscapeString(line))
			}
		}
	}
	return template.HTML(strings.TrimSuffix(out.String(), "\n"))
}

// knownLexers remembers look-ups, since a miss tries the file patterns of every lexer.
var knownLexers sync.Map

func lexerFor(language string) chroma.Lexer {
	name := filepath.Base(language)
	if extension := filepath.Ext(name); extension != "" {
		name = "file" + extension
	}
	found, ok := knownLexers.Load(name)
	if !ok {
		found = lexers.Get(name)
		knownLexers.Store(strings.Clone(name), found)
	}
	lexer, _ := found.(chroma.Lexer)
	return lexer
}

func classOf(kind chroma.TokenType) string {
	switch {
	case kind == chroma.KeywordType || kind == chroma.NameClass || kind == chroma.NameAttribute:
		return "hl-type"
	case kind == chroma.NameFunction || kind == chroma.NameBuiltin || kind == chroma.NameTag || kind == chroma.GenericHeading:
		return "hl-name"
	case kind == chroma.GenericDeleted:
		return "hl-deleted"
	case kind.InCategory(chroma.Comment):
		return "hl-comment"
	case kind.InCategory(chroma.Keyword):
		return "hl-keyword"
	case kind.InSubCategory(chroma.LiteralNumber):
		return "hl-number"
	case kind.InCategory(chroma.Literal) || kind == chroma.GenericInserted:
		return "hl-string"
	}
	return ""
}

// Diff colours the lines of a unified diff, or of the diff that the edit tool reports.
func Diff(diff string) template.HTML {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		class := "same"
		switch line[0] {
		case '+':
			class = "added"
		case '-':
			class = "removed"
		case '@', '\\':
			class = "hunk"
		}
		out.WriteString(`<span class="` + class + `">` + html.EscapeString(line) + "</span>")
	}
	return template.HTML(out.String())
}
