// Package textfile is where bytes become text. It reads UTF-8, and UTF-16 that
// starts with a byte order mark. It guesses no other character set.
package textfile

import (
	"bytes"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Mark is the byte order mark that a file starts with, or "" if it has none.
type Mark string

const (
	utf8Mark   Mark = "\xef\xbb\xbf"
	littleMark Mark = "\xff\xfe"
	bigMark    Mark = "\xfe\xff"
)

// MarkOf returns the mark of a file, given at least its first three bytes.
func MarkOf(head []byte) Mark {
	for _, mark := range []Mark{utf8Mark, littleMark, bigMark} {
		if bytes.HasPrefix(head, []byte(mark)) {
			return mark
		}
	}
	return ""
}

// Wide reports whether the file is UTF-16.
func (m Mark) Wide() bool { return m == littleMark || m == bigMark }

// Encode returns the bytes of a file with this mark. It undoes [Exact].
func (m Mark) Encode(text string) []byte {
	if m.Wide() {
		order := unicode.LittleEndian
		if m == bigMark {
			order = unicode.BigEndian
		}
		text, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text) // it replaces what it cannot encode
	}
	return append([]byte(m), text...)
}

// NewReader returns a file's text as UTF-8, without its mark. Line ends stay,
// and so do bytes that are not UTF-8.
func NewReader(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// Exact is [NewReader] for a file in memory.
func Exact(data []byte) string {
	if MarkOf(data) != "" {
		data, _ = io.ReadAll(NewReader(bytes.NewReader(data))) // the decoder replaces what is invalid, so it cannot fail
	}
	return string(data)
}

// Decode returns data as valid UTF-8, without a mark and with "\n" for "\r\n".
func Decode(data []byte) string {
	return strings.ReplaceAll(strings.ToValidUTF8(Exact(data), "\uFFFD"), "\r\n", "\n")
}

// Read returns the decoded text of a file.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	return Decode(data), err
}

// InvalidLine returns the number of the first line that is not UTF-8, or 0 if there is none.
func InvalidLine(text string) int {
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) {
			return number
		}
	}
	return 0
}

// RuneStart returns the offset of the character that holds the byte at offset i.
func RuneStart(text string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && i < len(text) && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}
