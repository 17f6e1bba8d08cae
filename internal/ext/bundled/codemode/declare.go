package codemode

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/internal/base/jsonx"
)

// detail is how much a declaration says.
type detail int

const (
	brief   detail = iota // in a list
	matched               // as the result of a search
	whole
)

// Schemas can refer to themselves, and a few definitions can expand to millions of types.
const (
	maxDepth = 8
	maxTypes = 500
)

func declarations(tools []tool, level detail) string {
	all := make([]string, len(tools))
	for i, t := range tools {
		all[i] = t.declaration(level)
	}
	return strings.Join(all, "\n")
}

// declaration returns a tool's description as a comment, and its signature in TypeScript.
func (t tool) declaration(level detail) string {
	about, outputDepth := strings.TrimSpace(t.Description), maxDepth
	switch level {
	case brief:
		about, outputDepth = firstSentence(about), 2
	case matched:
		about = clip(about, 600)
	case whole:
	}
	for _, guideline := range t.PromptGuidelines {
		about += "\n- " + guideline
	}
	output := "string"
	if schema := t.output(); schema != nil {
		output = typeOf(schema, outputDepth, level)
	}
	return fmt.Sprintf("%s\ntools.%s(args: %s): Promise<%s>;", comment(about), t.identifier(), typeOf(t.Parameters, maxDepth, level), output)
}

func comment(text string) string { return "// " + strings.ReplaceAll(text, "\n", "\n// ") }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func clip(text string, characters int) string {
	if start := fmt.Sprintf("%.*s", characters, text); start != text {
		return start + "…"
	}
	return text
}

func firstSentence(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if sentence, _, found := strings.Cut(line, ". "); found {
		line = sentence + "."
	}
	if line != strings.TrimSpace(text) {
		line += " …"
	}
	return clip(line, 200)
}

type object = map[string]any

// typeWriter turns one JSON schema into TypeScript.
type typeWriter struct {
	root  object
	level detail
	count int
}

func typeOf(schema []byte, depth int, level detail) string {
	w := typeWriter{level: level}
	_ = jsonx.Unmarshal(schema, &w.root) // what is no object says nothing, and is written as unknown
	return w.write(w.root, depth)
}

func (w *typeWriter) write(given any, depth int) string {
	schema, _ := given.(object)
	if w.count++; w.count > maxTypes {
		return "unknown"
	}
	if pointer, ok := schema["$ref"].(string); ok {
		return w.write(w.follow(pointer), depth)
	}
	if value, ok := schema["const"]; ok {
		return string(jsonx.Must(value))
	}
	if values, ok := schema["enum"].([]any); ok {
		return joinEach(values, " | ", func(value any) string { return string(jsonx.Must(value)) })
	}
	for _, keyword := range [][2]string{{"anyOf", " | "}, {"oneOf", " | "}, {"allOf", " & "}} {
		if members, ok := schema[keyword[0]].([]any); ok && schema["properties"] == nil {
			return joinEach(members, keyword[1], func(member any) string { return w.write(member, depth) })
		}
	}
	kinds, several := schema["type"].([]any)
	if !several {
		kinds = []any{schema["type"]}
	}
	return joinEach(kinds, " | ", func(kind any) string { return w.writeKind(kind, schema, depth) })
}

func joinEach(values []any, separator string, write func(any) string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = write(value)
	}
	return cmp.Or(strings.Join(texts, separator), "never")
}

func (w *typeWriter) follow(pointer string) any {
	var at any = w.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		parent, _ := at.(object)
		at = parent[step]
	}
	return at
}

func (w *typeWriter) writeKind(kind any, schema object, depth int) string {
	switch name, _ := kind.(string); {
	case name == "integer":
		return "number"
	case name == "array":
		items := w.write(schema["items"], depth)
		if strings.ContainsAny(items, "|&") {
			return "Array<" + items + ">"
		}
		return items + "[]"
	case name == "object" || name == "" && schema["properties"] != nil:
		return w.writeObject(schema, depth)
	default:
		return cmp.Or(name, "unknown")
	}
}

var isIdentifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_$][\pL\d_$]*$`) })

func (w *typeWriter) writeObject(schema object, depth int) string {
	properties, closed := schema["properties"].(object)
	switch {
	case depth <= 0:
		return "object"
	case !closed:
		return "Record<string, " + w.write(schema["additionalProperties"], depth-1) + ">"
	case len(properties) == 0:
		return "{}"
	}
	required, _ := schema["required"].([]any)
	var members, optional []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		key, value := name, w.write(properties[name], depth-1)+w.note(properties[name])
		if !isIdentifier().MatchString(name) {
			key = string(jsonx.Must(name))
		}
		if slices.ContainsFunc(required, func(each any) bool { return each == name }) {
			members = append(members, key+": "+value)
		} else {
			optional = append(optional, key+"?: "+value)
		}
	}
	return "{ " + strings.Join(append(members, optional...), "; ") + " }"
}

func (w *typeWriter) note(property any) string {
	schema, _ := property.(object)
	text, _ := schema["description"].(string)
	if text = strings.ReplaceAll(oneLine(text), "*/", "* /"); text == "" {
		return ""
	}
	if w.level != whole {
		text = clip(text, 120)
	}
	return " /* " + text + " */"
}
