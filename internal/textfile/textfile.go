// Package textfile reads text as people save it: UTF-8, or any Unicode
// encoding that starts with a byte order mark.
package textfile

import (
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8, without a byte order mark and with "\n" for "\r\n".
func Decode(data []byte) string {
	// The decoders replace what is invalid, so they cannot fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// Read returns the decoded text of a file.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	return Decode(data), err
}
