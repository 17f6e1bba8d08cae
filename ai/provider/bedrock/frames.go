package bedrock

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"

	"github.com/aws/smithy-go/eventstream"

	"github.com/tau/tau/ai/provider/internal/wire"
	"github.com/tau/tau/internal/base/jsonx"
)

// frames reads AWS's binary event stream, and gives each event as {"its type": its payload}.
func frames(r *bufio.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		decoder := eventstream.NewDecoder()
		for {
			data, err := readFrame(decoder, r)
			if errors.Is(err, io.EOF) || !yield(data, err) || err != nil {
				return
			}
		}
	}
}

func readFrame(decoder *eventstream.Decoder, r *bufio.Reader) ([]byte, error) {
	length, err := r.Peek(4)
	if err != nil {
		return nil, err
	} else if binary.BigEndian.Uint32(length) > wire.MaxEventBytes {
		return nil, wire.TooLarge()
	}
	frame, err := decoder.Decode(r, nil)
	if err != nil {
		return nil, err
	}
	header := func(name string) string {
		if value := frame.Headers.Get(name); value != nil {
			return value.String()
		}
		return ""
	}
	if kind := cmp.Or(header(":exception-type"), header(":error-code")); kind != "" {
		text, _ := jsonx.Tag(frame.Payload, "message") // an error frame has its text in a header
		return nil, wire.ServerError(jsonx.Must(wire.Object{"type": kind, "status": statusOf(kind), "message": cmp.Or(text, header(":error-message"))}))
	}
	return fmt.Appendf(nil, "{%s:%s}", jsonx.Must(header(":event-type")), bytes.TrimSpace(frame.Payload)), nil
}

// statusOf returns the status that an exception has when it comes before the stream.
func statusOf(exception string) int {
	switch exception {
	case "validationException":
		return http.StatusBadRequest
	case "throttlingException":
		return http.StatusTooManyRequests
	}
	return http.StatusInternalServerError
}
