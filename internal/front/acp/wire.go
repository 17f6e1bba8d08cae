package acp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/lines"
	"github.com/tau/tau/internal/front/headless"
)

const (
	// maxMessage is the longest line that the SDK reads. A longer one would end its connection.
	maxMessage = 10<<20 - 2
	// maxRefused is the longest line that is still searched for the id to which its refusal belongs.
	maxRefused = 128 << 20
)

// wire stands between the editor and the SDK, which drops a malformed message in
// silence. The editor would then wait for ever for a response, or Tau for one of the editor's.
type wire struct {
	out        *headless.Records
	unanswered atomic.Int64
	answered   chan struct{}
}

func newWire(out io.Writer, failed func()) *wire {
	return &wire{out: headless.NewRecords(out, failed), answered: make(chan struct{}, 1)}
}

// Write takes one whole message from the SDK.
func (w *wire) Write(message []byte) (int, error) {
	w.out.WriteLine(bytes.TrimSuffix(message, []byte("\n")))
	if method, _ := jsonx.Tag(message, "method"); method == "" { // The SDK writes valid JSON.
		w.unanswered.Add(-1)
		select {
		case w.answered <- struct{}{}:
		default:
		}
	}
	return len(message), w.out.Err()
}

// awaitResponses gives the requests that came just before the end of the input time to be answered.
func (w *wire) awaitResponses() {
	for limit := time.After(closeTime); w.unanswered.Load() > 0; {
		select {
		case <-w.answered:
		case <-limit:
			return
		}
	}
}

// screen passes on the messages that the SDK can take, and answers the others itself.
func (w *wire) screen(in io.Reader, toSDK io.WriteCloser) {
	defer toSDK.Close()
	for line, err := range lines.Read(in, maxRefused) {
		if err != nil {
			w.out.WriteLine(errorResponse(nil, sdk.NewRequestError(codeInvalid, err.Error(), nil)))
		} else if len(line) > 0 {
			if line = w.admit(line); line != nil {
				_, _ = toSDK.Write(append(line, '\n')) // It fails only when the server is closing.
			}
		}
	}
}

// admit returns what the SDK is to get for a line, if anything.
func (w *wire) admit(line []byte) []byte {
	message, fault := examine(line)
	switch {
	case fault == nil:
		if message.ID != nil && message.Method != nil {
			w.unanswered.Add(1)
		}
		return line
	case message.ID != nil && message.Method == nil && (message.Result != nil || message.Error != nil):
		return errorResponse(message.ID, fault) // Tau's own request fails in place of this response.
	}
	w.out.WriteLine(errorResponse(message.ID, fault))
	return nil
}

// envelope is a message whose members may have any type.
type envelope struct {
	Version any             `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  any             `json:"method"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
}

// examine says what is wrong with a message. The envelope has an ID only if a response can carry it.
// It uses the SDK's own JSON package, so that the two agree on what a line says.
func examine(line []byte) (message envelope, fault *sdk.RequestError) {
	refuse := func(why string) (envelope, *sdk.RequestError) {
		return message, sdk.NewRequestError(codeInvalid, why, nil)
	}
	if err := json.Unmarshal(line, &message); err != nil && !json.Valid(line) {
		return message, sdk.NewRequestError(codeParse, "the line is not JSON: "+err.Error(), nil)
	} else if err != nil {
		return refuse("a message must be one JSON object")
	}
	if message.ID != nil && bytes.ContainsAny(message.ID[:1], "{[tfn") {
		message.ID = nil
		return refuse("an id must be a string or a number")
	}
	method, _ := message.Method.(string)
	switch {
	case len(line) > maxMessage:
		return refuse(fmt.Sprintf("the message is larger than %d MiB", (maxMessage+2)>>20))
	case message.Version != "2.0":
		return refuse(`"jsonrpc" must be "2.0"`)
	case message.Error != nil && json.Unmarshal(message.Error, new(sdk.RequestError)) != nil:
		return refuse("an error must have a code and a message")
	case method == "" && (message.Method != nil || message.ID == nil || message.Result == nil && message.Error == nil):
		return refuse("a message needs the name of a method, or else an id and a result")
	}
	return message, nil
}

func errorResponse(id json.RawMessage, fault *sdk.RequestError) []byte {
	if id == nil {
		id = json.RawMessage("null")
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`, id, jsonx.Must(fault))
}
