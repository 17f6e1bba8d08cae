package tools

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tau/tau/internal/base/textfile"
)

// sniffSize is how much of a file decides whether it is text, as in git.
const sniffSize = 8000

var (
	errBinary   = errors.New("it is a binary file; inspect it with a command such as file or xxd")
	errBadUTF16 = errors.New("it is not valid UTF-16, and saving it would change other bytes")
)

// asText returns a reader of a file's text without a byte order mark, or
// errBinary. Bytes that are not UTF-8 are left for the caller to replace.
func asText(file *bufio.Reader) (*bufio.Reader, error) {
	head, err := file.Peek(sniffSize)
	if textfile.MarkOf(head) != "" {
		file = bufio.NewReaderSize(textfile.NewReader(file), sniffSize)
		head, err = file.Peek(sniffSize)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.IndexByte(head, 0) >= 0:
		return nil, errBinary
	}
	return file, nil
}

// A format is how a file holds its text, so that changed text can be stored the same way.
type format struct {
	mark   textfile.Mark
	crOnly bool // lines end in "\r", which the text has as "\n"
}

// decode returns the text of a file. Encoding it gives the same bytes again, invalid ones too.
func decode(data []byte) (string, format, error) {
	text, f := textfile.Exact(data), format{mark: textfile.MarkOf(data)}
	if strings.ContainsRune(text[:min(len(text), sniffSize)], 0) {
		return "", format{}, errBinary
	}
	if f.mark.Wide() && !bytes.Equal(f.encode(text), data) {
		return "", f, errBadUTF16
	}
	if f.crOnly = !strings.Contains(text, "\n") && strings.Contains(text, "\r"); f.crOnly {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text, f, nil
}

func (f format) encode(text string) []byte {
	if f.crOnly {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	return f.mark.Encode(text)
}

// normalize gives text from a model the line ends that matching uses.
func (f format) normalize(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if f.crOnly {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return text
}

// checkCharacterSet refuses a change that would damage a file that is not UTF-8.
//
// Which character set the file has is unknown. But ASCII means the same in all
// the usual ones, so a change is safe if each other piece of the new text is a
// whole piece of the old.
func checkCharacterSet(before, after string) error {
	if utf8.ValidString(before) {
		return nil
	}
	had := map[string]bool{}
	for _, piece := range beyondASCII(before) {
		had[piece] = true
	}
	for at, piece := range beyondASCII(after) {
		if !had[piece] {
			return fmt.Errorf("it is not UTF-8 (see its line %d), and line %d of the new text would add or alter characters beyond ASCII, "+
				"which would damage it. Nothing was changed. Use edit on the ASCII parts only, with escapes for other characters; "+
				"or find out its encoding, and convert it with iconv before the change and back after it",
				textfile.InvalidLine(before), lineOf(after, at))
		}
	}
	return nil
}

// beyondASCII yields each run of bytes beyond ASCII, with its offset. A letter
// that follows belongs to it, since in GBK, Big5 and Shift-JIS that can be the
// second half of a character.
func beyondASCII(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && text[at] >= utf8.RuneSelf {
				at++
			}
			end := at
			if at < len(text) && text[at] >= '@' {
				end++
			}
			if at > start && !yield(start, text[start:end]) {
				return
			}
		}
	}
}
