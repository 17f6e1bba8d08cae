// Package lines reads the lines of a protocol, and goes on after one that is too long.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/tau/tau/internal/base/textfile"
)

// Read yields each line of in, without a byte order mark or space around it. One that is
// longer than limit yields an error as soon as that is known, and the rest of it is skipped.
func Read(in io.Reader, limit int) iter.Seq2[[]byte, error] {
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
				line = append(line, chunk...)
				more = yield(bytes.TrimSpace(line[len(textfile.MarkOf(line)):]), nil)
				line = nil
			}
			skipping = skipping && partial
			more = more && (err == nil || partial)
		}
	}
}
