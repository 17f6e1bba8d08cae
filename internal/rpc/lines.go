package rpc

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
)

// maxLine leaves room for a prompt with many large images.
const maxLine = 128 << 20

// lines yields each line of in. One that is too long yields an error as soon
// as that is known, and the rest of it is skipped.
func lines(in io.Reader) iter.Seq2[[]byte, error] { return limitedLines(in, maxLine) }

func limitedLines(in io.Reader, limit int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReaderSize(in, 16<<10)
		var line []byte
		skipping := false
		for more := true; more; {
			chunk, err := reader.ReadSlice('\n')
			partial := errors.Is(err, bufio.ErrBufferFull)
			switch {
			case skipping:
			case len(line)+len(chunk) > limit:
				line, skipping = nil, true
				more = yield(nil, fmt.Errorf("the line is longer than %d bytes", limit))
			case partial:
				line = append(line, chunk...)
			default:
				more = yield(append(line, chunk...), nil)
				line = nil
			}
			skipping = skipping && partial
			more = more && (err == nil || partial)
		}
	}
}
