package markdown

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"github.com/tau/tau/internal/tui/theme"
)

// maxHighlight is the size of code, in bytes, above which lexing would hold up the screen.
const maxHighlight = 64 << 10

// Highlight returns the lines of code in the theme's colours. Code in an unknown language stays plain.
func Highlight(code, language string, t *theme.Theme) []string {
	plain := func() []string { return styleLines(code, t.Style(theme.MdCodeBlock)) }
	if language == "" || len(code) > maxHighlight || t.Depth() == theme.NoColor {
		return plain()
	}
	lexer := lexerOf(language)
	if lexer == nil {
		return plain()
	}
	// Many rules end only at a newline.
	tokens, err := chroma.Coalesce(lexer).Tokenise(&chroma.TokeniseOptions{State: "root"}, code+"\n")
	if err != nil {
		return plain()
	}
	var out strings.Builder
	for token := range tokens {
		for line := range strings.Lines(token.Value) {
			run := strings.TrimSuffix(line, "\n")
			if strings.TrimSpace(run) != "" {
				line = t.Fg(colorOf(token.Type), run) + line[len(run):]
			}
			out.WriteString(line)
		}
	}
	lines, count := strings.Split(out.String(), "\n"), strings.Count(code, "\n")+1
	if len(lines) < count {
		return plain()
	}
	return lines[:count]
}

// lexersByName remembers look-ups, since a miss matches against every lexer's file patterns.
var lexersByName sync.Map

func lexerOf(name string) chroma.Lexer {
	found, ok := lexersByName.Load(name)
	if !ok {
		found = lexers.Get(name)
		lexersByName.Store(name, found)
	}
	lexer, _ := found.(chroma.Lexer)
	return lexer
}

// LanguageOf returns the language of a file, by its name, or "".
func LanguageOf(path string) string {
	name := filepath.Base(path)
	if extension := filepath.Ext(name); len(extension) > 1 {
		name = "file" + extension // one look-up serves all files of a kind
	}
	if lexer := lexerOf(name); lexer != nil {
		return strings.ToLower(lexer.Config().Name)
	}
	return ""
}

func colorOf(kind chroma.TokenType) theme.Token {
	switch kind {
	case chroma.KeywordType, chroma.NameClass, chroma.NameException, chroma.NameNamespace:
		return theme.SyntaxType
	case chroma.NameFunction, chroma.NameBuiltin, chroma.NameDecorator, chroma.NameTag, chroma.GenericHeading, chroma.GenericSubheading:
		return theme.SyntaxFunction
	case chroma.OperatorWord, chroma.CommentPreproc:
		return theme.SyntaxKeyword
	case chroma.GenericInserted:
		return theme.ToolDiffAdded
	case chroma.GenericDeleted:
		return theme.ToolDiffRemoved
	}
	switch kind.Category() {
	case chroma.Comment:
		return theme.SyntaxComment
	case chroma.Keyword:
		return theme.SyntaxKeyword
	case chroma.Name:
		return theme.SyntaxVariable
	case chroma.Operator:
		return theme.SyntaxOperator
	case chroma.Punctuation:
		return theme.SyntaxPunctuation
	case chroma.Literal:
		if kind.InSubCategory(chroma.LiteralNumber) {
			return theme.SyntaxNumber
		}
		return theme.SyntaxString
	}
	return theme.MdCodeBlock
}

// A highlighter spares a document the lexing of code that it has lexed before.
type highlighter struct {
	whole map[snippet][]string
	// growing is the complete lines of the block that is being streamed.
	growing      snippet
	growingLines []string
}

type snippet struct{ code, language string }

// block highlights a finished block, once.
func (h *highlighter) block(s snippet, highlight func(code, language string) []string) []string {
	if _, ok := h.whole[s]; !ok {
		if h.whole == nil {
			h.whole = map[snippet][]string{}
		}
		h.whole[s] = highlight(s.code, s.language)
	}
	return h.whole[s]
}

// openBlock highlights only the lines that are new. A construct that spans lines
// may have the wrong colour until the block is finished.
func (h *highlighter) openBlock(s snippet, highlight func(code, language string) []string) []string {
	if s.language != h.growing.language || !strings.HasPrefix(s.code, h.growing.code) {
		h.growing, h.growingLines = snippet{language: s.language}, nil
	}
	fresh := highlight(s.code[len(h.growing.code):], s.language)
	lines := slices.Concat(h.growingLines, fresh)
	if len(fresh) > 0 {
		h.growing.code, h.growingLines = s.code[:strings.LastIndex(s.code, "\n")+1], lines[:len(lines)-1]
	}
	return lines
}
