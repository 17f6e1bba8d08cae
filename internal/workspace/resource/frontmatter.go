package resource

import (
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// splitFrontMatter returns the top-level fields of a Markdown file's front
// matter as text, and what follows it. Without front matter, fields is nil.
func splitFrontMatter(text string) (fields map[string]string, body string) {
	first, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if !isFence(first) {
		return nil, text
	}
	size := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			header := rest[:size]
			if fields = parseFields(header); len(fields) == 0 && firstParagraph(header) != "" {
				break // prose between two rules
			}
			return fields, strings.TrimSpace(rest[size+len(line):])
		}
		size += len(line)
	}
	return nil, text
}

func isFence(line string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == "---" }

// parseFields reads YAML, and what people take for it. "description: Use when:
// deploying" is not valid, and "argument-hint: [file]" is a list, but both are meant as text.
func parseFields(header string) map[string]string {
	fields := map[string]string{}
	for name, entry := range splitEntries(header) {
		_, value, _ := strings.Cut(entry, ":")
		var parsed struct{ Value yaml.Node }
		if yaml.Unmarshal([]byte("value: "+value), &parsed) != nil || parsed.Value.Kind != yaml.ScalarNode {
			fields[name] = strings.Join(strings.Fields(value), " ")
		} else {
			fields[name] = strings.TrimSpace(parsed.Value.Value)
		}
	}
	return fields
}

// splitEntries returns the lines of each top-level key, so that a fault in one spoils no other.
func splitEntries(header string) map[string]string {
	entries := map[string]string{}
	var name, indent string
	start, at := 0, 0
	for line := range strings.Lines(header) {
		content := strings.TrimLeft(line, " \t")
		if name == "" {
			indent = line[:len(line)-len(content)]
		}
		key, value, found := strings.Cut(strings.TrimPrefix(line, indent), ":")
		if key = strings.Trim(strings.TrimRight(key, " "), `"'`); found && isKey(key) && !strings.HasPrefix(value, "//") {
			name, start = strings.ToLower(key), at
		}
		if at += len(line); name != "" && !strings.HasPrefix(line, "#") {
			entries[name] = header[start:at]
		}
	}
	return entries
}

func isKey(text string) bool {
	return text != "" && text[0] != '-' && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
}

// firstParagraph returns the first prose in Markdown as one line, passing over headings, rules and comments.
func firstParagraph(text string) string {
	var words []string
	inComment := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case inComment || strings.HasPrefix(line, "<!--"):
			inComment = !strings.Contains(line, "-->")
		case len(line) > 1 && strings.Trim(line, "=-") == "":
			words = nil // they were a heading
		case line != "" && line[0] != '#' && !strings.HasPrefix(line, "```"):
			words = append(words, strings.Fields(line)...)
		case words != nil:
			return strings.Join(words, " ")
		}
	}
	return strings.Join(words, " ")
}

// shorten cuts text after limit characters.
func shorten(text string, limit int) string {
	for offset := range text {
		if limit--; limit < 0 {
			return text[:offset] + "..."
		}
	}
	return text
}
