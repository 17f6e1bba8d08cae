package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/internal/base/jsonx"
)

// MaxEventBytes limits one event of a stream, and a reply that is not streamed.
const MaxEventBytes = 64 << 20

// Done is the event that ends a stream in OpenAI's style, and the only one that is not JSON.
const Done = "[DONE]"

// isEvent tells an event from a keep-alive, or from a remark in plain words.
func isEvent(data []byte) bool { return bytes.HasPrefix(data, []byte("{")) || string(data) == Done }

// TooLarge returns the error for an event that is over [MaxEventBytes].
func TooLarge() error {
	return &reply.Error{Message: fmt.Sprintf("The provider sent an event of more than %d MiB", MaxEventBytes>>20)}
}

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 16<<10) }}

// events cuts a response into events, each valid until the next. It goes by
// the first byte, because servers and proxies get Content-Type wrong.
func events(body io.Reader, frames func(*bufio.Reader) iter.Seq2[[]byte, error]) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		r, _ := readers.Get().(*bufio.Reader)
		r.Reset(body)
		defer readers.Put(r)
		defer r.Reset(nil)
		switch first, err := firstByte(r); {
		case errors.Is(err, io.EOF):
		case err != nil:
			yield(nil, err)
		case first == '{' || first == '[':
			documents(r, yield)
		case first == '<':
			page, _ := io.ReadAll(io.LimitReader(r, maxErrorBytes)) // any part of it will do
			yield(nil, &reply.Error{Message: "The provider sent a web page instead of a reply; check its baseUrl: " + excerpt(page)})
		case frames != nil:
			frames(r)(yield)
		default:
			serverSentEvents(r, yield)
		}
	}
}

// firstByte skips white space and a byte order mark, and peeks at what follows.
func firstByte(r *bufio.Reader) (byte, error) {
	for {
		c, err := r.ReadByte()
		if err != nil {
			return 0, err
		}
		if bytes.IndexByte([]byte(" \t\r\n\ufeff"), c) < 0 {
			return c, r.UnreadByte()
		}
	}
}

// documents reads plain JSON: one reply, one event a line, or an array of events.
func documents(r io.Reader, yield func([]byte, error) bool) {
	limited := &io.LimitedReader{R: r, N: MaxEventBytes}
	dec := jsontext.NewDecoder(limited, jsonx.Options())
	if dec.PeekKind() == '[' {
		_, _ = dec.ReadToken() // it was just seen
	}
	for dec.PeekKind() != ']' {
		value, err := dec.ReadValue()
		if limited.N == 0 {
			err = TooLarge()
		}
		if errors.Is(err, io.EOF) || !yield(value, err) || err != nil {
			return
		}
	}
}

// serverSentEvents reads an event stream. It is not a library's reader because
// providers stray from the standard: they leave out the blank line between
// events or after the last, and break off with an error in plain JSON.
func serverSentEvents(r *bufio.Reader, yield func([]byte, error) bool) {
	var event pendingEvent
	var line []byte
	for err := error(nil); err == nil; {
		if line, err = readLine(r, line[:0]); err != nil && !errors.Is(err, io.EOF) {
			yield(nil, err)
			return
		}
		for line := range bytes.SplitSeq(line, []byte("\r")) { // which alone ends a line too
			if line = bytes.TrimSpace(line); event.endsBefore(line) && !event.dispatch(yield) {
				return
			}
			event.add(line)
		}
		if len(event.data) > MaxEventBytes {
			yield(nil, TooLarge())
			return
		}
	}
	event.dispatch(yield)
}

// readLine appends the next line to buf, in time that is linear in its length.
func readLine(r *bufio.Reader, buf []byte) ([]byte, error) {
	for len(buf) <= MaxEventBytes {
		part, err := r.ReadSlice('\n')
		if buf = append(buf, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimRight(buf, "\r\n"), err
		}
	}
	return nil, TooLarge()
}

// pendingEvent gathers the lines of a server-sent event.
type pendingEvent struct {
	data    []byte
	lines   int
	isError bool
	bare    bool // the lines are JSON without field names
}

func (e *pendingEvent) endsBefore(line []byte) bool {
	return len(line) == 0 || e.lines == 1 && json.Valid(e.data)
}

func (e *pendingEvent) add(line []byte) {
	e.bare = e.bare || bytes.HasPrefix(line, []byte("{"))
	field, value, _ := bytes.Cut(line, []byte(":"))
	switch value = bytes.TrimSpace(value); {
	case e.bare:
		value = line
	case string(field) == "data":
	case string(field) == "error": // llama.cpp
		e.isError = true
	case string(field) == "event":
		e.isError = string(value) == "error"
		return
	case bytes.Contains(field, []byte(" ")): // not a field but prose, from a proxy that gave up
		e.isError, value = true, line
	case len(field) > 0 && unicode.IsUpper(rune(field[0])) && e.lines == 0: // nor is "Unauthorized" or "Error: ..."
		value = line
	default:
		return
	}
	if e.lines++; e.lines > 1 {
		e.data = append(e.data, '\n')
	}
	e.data = append(e.data, value...)
}

// dispatch hands over the event, unless it is empty, and reports whether to go on.
func (e *pendingEvent) dispatch(yield func([]byte, error) bool) bool {
	data, isError := e.data, e.isError
	*e = pendingEvent{data: data[:0]}
	switch {
	case isError:
		yield(nil, ServerError(data))
		return false
	case len(data) > 0:
		return yield(data, nil)
	}
	return true
}
