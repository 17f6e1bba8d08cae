package tools

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// sniffSize is how much of a file decides whether it is text, as in git.
	sniffSize = 8000
	utf8BOM   = "\xef\xbb\xbf"
)

var errBinary = errors.New("it is a binary file; inspect it with a command such as file or xxd")

// wideEncoding returns the encoding of a file that starts with a UTF-16 byte order mark, or nil.
func wideEncoding(head []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	return nil
}

// asText returns a reader of a file's text without a byte order mark, or
// errBinary. Bytes that are not UTF-8 are left for the caller to replace.
func asText(file *bufio.Reader) (*bufio.Reader, error) {
	head, err := file.Peek(sniffSize)
	if wide := wideEncoding(head); wide != nil {
		file = bufio.NewReaderSize(transform.NewReader(file, wide.NewDecoder()), sniffSize)
		head, err = file.Peek(sniffSize)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.IndexByte(head, 0) >= 0:
		return nil, errBinary
	case bytes.HasPrefix(head, []byte(utf8BOM)):
		_, err = file.Discard(len(utf8BOM))
		return file, err
	}
	return file, nil
}

// A format is how a file holds its text, so that changed text can be stored the same way.
type format struct {
	wide   encoding.Encoding
	bom    bool // of UTF-8
	crOnly bool // lines end in "\r", which the text has as "\n"
}

// decode returns the text of a file. Encoding it gives the same bytes again, invalid ones too.
func decode(data []byte) (string, format, error) {
	f := format{wide: wideEncoding(data)}
	var text string
	if f.wide == nil {
		text, f.bom = strings.CutPrefix(string(data), utf8BOM)
	} else if text, _ = f.wide.NewDecoder().String(string(data)); !bytes.Equal(f.encode(text), data) {
		return "", f, errors.New("it is not valid UTF-16, and saving it would change other bytes")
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
	if f.bom {
		text = utf8BOM + text
	}
	if f.wide != nil {
		text, _ = f.wide.NewEncoder().String(text) // it replaces what it cannot encode
	}
	return []byte(text)
}

// normalize gives text from a model the line ends that matching uses.
func (f format) normalize(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if f.crOnly {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return text
}
