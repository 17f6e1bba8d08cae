package resource

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Template is a prompt that the user calls by name, with arguments.
type Template struct {
	Name         string     `json:"name"`
	Description  string     `json:"description"`
	ArgumentHint string     `json:"argumentHint,omitempty"`
	Content      string     `json:"content"`
	FilePath     string     `json:"filePath"`
	SourceInfo   SourceInfo `json:"sourceInfo"`
}

func (t Template) command() (name, path string) { return t.Name, t.FilePath }

func loadTemplate(entry Entry, problems *diagnostics) (Template, bool) {
	text, err := readText(entry.Path, problems)
	if err != nil {
		problems.add(Warning, entry.Path, "not loaded: %v", cause(err))
		return Template{}, false
	}
	fields, body := splitFrontMatter(text)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
	return Template{
		Name:        strings.Join(strings.Fields(stem(entry.Path)), "-"),
		Description: cmp.Or(fields["description"], shorten(firstLine, 60)), ArgumentHint: fields["argument-hint"],
		Content: body, FilePath: entry.Path, SourceInfo: entry.SourceInfo,
	}, true
}

// Expand returns what "/skill:NAME request" or "/TEMPLATE arguments" stands
// for. Any other input comes back as it is.
func (s *Set) Expand(input string) (string, error) {
	line, ok := strings.CutPrefix(input, "/")
	if !ok {
		return input, nil
	}
	name, rest := cutWord(line)
	for _, skill := range s.Skills {
		if name == SkillPrefix+skill.Name {
			return skill.expand(strings.TrimSpace(rest))
		}
	}
	for _, template := range s.Templates {
		if name == template.Name {
			return substitute(template.Content, splitArguments(rest)), nil
		}
	}
	return input, nil
}

// cutWord splits text before its first space.
func cutWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// splitArguments splits at spaces outside quotes. Only a quote that starts an
// argument and is closed counts, so that prose with apostrophes stays as typed.
func splitArguments(text string) []string {
	var arguments []string
	unclosed := map[byte]bool{} // remembered, so that no quote is searched for twice
	for {
		if text = strings.TrimLeftFunc(text, unicode.IsSpace); text == "" {
			return arguments
		}
		var quoted, word string
		if quote := text[0]; (quote == '"' || quote == '\'') && !unclosed[quote] {
			if end := closingQuote(text); end > 0 {
				quoted, text = strings.ReplaceAll(text[1:end], `\`+text[:1], text[:1]), text[end+1:]
			} else {
				unclosed[quote] = true
			}
		}
		word, text = cutWord(text)
		arguments = append(arguments, quoted+word)
	}
}

// closingQuote returns the offset of the quote that closes the one that text starts with, or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] != text[0] || text[i-1] == '\\' {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(text[i+1:]); text[0] == '"' || !unicode.IsLetter(next) {
			return i
		}
	}
	return -1
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	const which = `(\d+|@|ARGUMENTS)`
	return regexp.MustCompile(`\$(?:` + which + `|\{` + which + `:-([^}]*)\}|\{@:(\d+)(?::(\d+))?\})`)
})

// substitute fills a template in one pass: what an argument holds is never expanded.
func substitute(template string, arguments []string) string {
	return placeholder().ReplaceAllStringFunc(template, func(match string) string {
		parts := placeholder().FindStringSubmatch(match)
		which, fallback, from, length := parts[1]+parts[2], parts[3], parts[4], parts[5]
		chosen := arguments
		switch {
		case from != "":
			chosen = chosen[min(max(number(from), 1)-1, len(chosen)):]
			if length != "" {
				chosen = chosen[:min(number(length), len(chosen))]
			}
		case which != "@" && which != "ARGUMENTS":
			if chosen = nil; number(which) >= 1 && number(which) <= len(arguments) {
				chosen = arguments[number(which)-1:][:1]
			}
		}
		return cmp.Or(strings.Join(chosen, " "), fallback)
	})
}

// number reads digits. Too many give the largest int.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
