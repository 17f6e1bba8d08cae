// Package relay lets a program outlive the terminal that shows it.
//
// The program runs on a pseudo-terminal of its own, which a [Host] in the same
// process holds. A [Client], in another process, copies bytes between the user's
// terminal and the host. The program and its children see an ordinary terminal.
// One client is shown the program at a time, since two terminals would differ
// in size and would each answer its queries.
package relay

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/tau/tau/internal/base/jsonx"
)

// A frame is a byte for its kind, four for the length of its payload, and the payload.
type frame struct {
	kind    kind
	payload []byte
}

type kind byte

const (
	// These go to the host.
	kindInput  kind = 'i' // bytes from the terminal
	kindResize kind = 'w' // a size
	kindArrive kind = 'a' // an arrival, when a client attaches or has been continued
	kindSignal kind = 's' // one byte, the number of a signal that the client got

	// These go to the client.
	kindOutput  kind = 'o' // bytes for the terminal
	kindSuspend kind = 'z' // stop, as after Ctrl+Z
	kindRelease kind = 'r' // the program reads no more, so keys are the shell's again
	kindEnd     kind = 'e' // an End, and the last frame
)

const (
	headerSize = 5
	maxPayload = 64 << 10
)

type size struct {
	Columns uint16 `json:"columns"`
	Rows    uint16 `json:"rows"`
	Width   uint16 `json:"width"` // in pixels
	Height  uint16 `json:"height"`
}

type arrival struct {
	Size size `json:"size"`
	// Env holds the client's values of terminalVariables.
	Env map[string]string `json:"env"`
}

// terminalVariables are those that describe a terminal, and so change with it.
const terminalVariables = `TERM TERM_PROGRAM TERM_PROGRAM_VERSION COLORTERM COLORFGBG NO_COLOR LC_TERMINAL
	TMUX TMUX_PANE ZELLIJ STY KITTY_WINDOW_ID WT_SESSION VTE_VERSION SSH_CONNECTION SSH_TTY MOSH_CONNECTION`

// End tells a client why it is shown the program no longer.
type End struct {
	// Code is the status for the client to exit with.
	Code int `json:"code"`
	// Message is a line for the user.
	Message string `json:"message,omitzero"`
	// Next names another host for the client to go on to.
	Next string `json:"next,omitzero"`
	// Unavailable says that the program got no pseudo-terminal, and never began.
	Unavailable bool `json:"unavailable,omitzero"`
}

// Send writes the end to a client that has no host.
func (e End) Send(w io.Writer) error { return jsonFrame(kindEnd, e).write(w) }

func jsonFrame(k kind, value any) frame { return frame{k, jsonx.Must(value)} }

// write uses one call, so that the frames of several goroutines do not mix.
func (f frame) write(w io.Writer) error {
	data := append(make([]byte, 0, headerSize+len(f.payload)), byte(f.kind))
	data = binary.BigEndian.AppendUint32(data, uint32(len(f.payload)))
	_, err := w.Write(append(data, f.payload...))
	return err
}

func readFrame(r io.Reader) (frame, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return frame{}, err
	}
	length := binary.BigEndian.Uint32(header[1:])
	if length > maxPayload {
		return frame{}, fmt.Errorf("a frame of %d bytes is over the limit of %d", length, maxPayload)
	}
	f := frame{kind(header[0]), make([]byte, length)}
	_, err := io.ReadFull(r, f.payload)
	return f, err
}
