package project

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/tau/tau/internal/base/textfile"
)

// A page ends with the line that reaches either limit. A line that is longer than a page is split.
const (
	pageLines = 2000
	pageBytes = 128 << 10
)

// LastPage stands for a file's last page.
const LastPage = math.MaxInt

// Page is a part of a text file that a browser can show at once.
type Page struct {
	Text      string
	Number    int // from 1
	FirstLine int
	More      bool // a page follows
}

// readPage returns a page of a file, or the last if it has fewer.
func readPage(ctx context.Context, file io.Reader, number int) (Page, error) {
	lines := bufio.NewScanner(textfile.NewReader(file))
	lines.Buffer(nil, 2*pageBytes)
	lines.Split(splitLines)
	page := Page{Number: 1, FirstLine: 1}
	var text []byte
	for count := 0; lines.Scan() && ctx.Err() == nil; count++ {
		if count == pageLines || len(text) >= pageBytes {
			if page.More = page.Number >= number; page.More {
				break
			}
			page.Number, page.FirstLine = page.Number+1, page.FirstLine+bytes.Count(text, []byte("\n"))
			text, count = text[:0], 0
		}
		text = append(text, lines.Bytes()...)
	}
	page.Text = strings.ReplaceAll(strings.ToValidUTF8(string(text), "\uFFFD"), "\r\n", "\n")
	return page, lines.Err()
}

// splitLines keeps each line's end, and cuts a long line between two characters.
func splitLines(data []byte, atEnd bool) (int, []byte, error) {
	end := bytes.IndexByte(data[:min(len(data), pageBytes+utf8.UTFMax)], '\n') + 1
	switch {
	case end > 0:
	case len(data) > pageBytes+utf8.UTFMax:
		for end = pageBytes; end < pageBytes+utf8.UTFMax && !utf8.RuneStart(data[end]); {
			end++
		}
	case atEnd && len(data) > 0:
		end = len(data)
	default:
		return 0, nil, nil
	}
	return end, data[:end], nil
}
