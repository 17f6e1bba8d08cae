// Package jsonfile reads and changes JSON files that people edit and that Tau
// shares with Pi.
//
// A file may have a byte order mark, be UTF-16, and hold comments and trailing
// commas. Every error names the file and the line. A change leaves the rest of
// the text as it was, and a file that cannot be read is never written.
package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/tau/tau/internal/base/textfile"
)

// A Doc is a JSON object together with its comments and layout.
type Doc struct {
	name string
	text string // as it was read, for line numbers
	root hujson.Value
}

// Read decodes a file over v. A file that is missing or blank leaves v as it
// is. Whatever the error, v holds all of the file that could be used.
func Read(path string, v any) error {
	doc, err := Load(path)
	if err != nil {
		return err
	}
	return errors.Join(doc.Decode(v)...)
}

// Load parses a file. One that is missing or blank is an empty object.
func Load(path string) (*Doc, error) {
	text, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(path, text)
}

// Empty returns an empty object, which errors call name.
func Empty(name string) *Doc {
	return &Doc{name: name, root: hujson.Value{Value: &hujson.Object{}, AfterExtra: hujson.Extra("\n")}}
}

// Parse parses text, which errors call name.
func Parse(name, text string) (*Doc, error) {
	if !strings.HasSuffix(text, "\n") {
		text += "\n" // ends a last line comment
	}
	if comments := hujson.Extra(text); comments.IsValid() {
		doc := Empty(name)
		doc.root.BeforeExtra = bytes.TrimLeft(comments, " \t\n")
		return doc, nil
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %s", name, syntaxMessage(err))
	}
	doc := &Doc{name: name, text: text, root: root}
	if root.Value.Kind() != '{' {
		return nil, doc.Errorf(nil, "expected an object in { }")
	}
	return doc, nil
}

// syntaxMessage drops the text that the parser quotes, which may be an unquoted secret.
func syntaxMessage(err error) string {
	message := strings.TrimPrefix(err.Error(), "hujson: ")
	if position, _, ok := strings.Cut(message, "invalid literal"); ok {
		return position + `invalid value (text needs straight double quotes, and \ is written \\)`
	}
	return message
}

// JSON returns the value under keys as standard JSON, or nil if there is none.
func (d *Doc) JSON(keys ...string) []byte {
	value := d.find(keys)
	if value == nil {
		return nil
	}
	plain := value.Clone()
	plain.Minimize()
	return plain.Pack()
}

// Keys returns the member names of the object under keys, in the order of the file.
func (d *Doc) Keys(keys ...string) []string {
	var names []string
	seen := map[string]bool{}
	if object, ok := trimmed(d.find(keys)).(*hujson.Object); ok {
		for _, member := range object.Members {
			if name := nameOf(member); !seen[name] {
				names, seen[name] = append(names, name), true
			}
		}
	}
	return names
}

// Errorf returns an error about the value under keys, with its file and line.
func (d *Doc) Errorf(keys []string, format string, args ...any) error {
	where := d.name
	if value := d.find(keys); value != nil {
		where = d.at(value.StartOffset)
	}
	if len(keys) > 0 {
		where += ": " + strings.Join(keys, ".")
	}
	return fmt.Errorf("%s: %w", where, fmt.Errorf(format, args...))
}

func (d *Doc) at(offset int) string {
	return fmt.Sprintf("%s: line %d", d.name, 1+strings.Count(d.text[:min(offset, len(d.text))], "\n"))
}
