// Package term drives a terminal: raw mode, input as whole sequences, and the
// protocols for keys, pastes and colours. Nothing here waits for the terminal
// to answer before the first frame; answers arrive as events.
package term

import (
	"errors"
	"fmt"
	"os"
	"sync"

	xterm "github.com/charmbracelet/x/term"
	"github.com/muesli/cancelreader"

	"github.com/tau/tau/internal/base/crash"
)

// Terminal is the user's terminal. Call its methods from one goroutine.
type Terminal struct {
	// Absent, if set, reports whether the terminal is a pseudo-terminal that nobody is attached to.
	Absent func() bool

	in, out  *os.File
	protocol *protocol // nil unless started
	undo     []func()  // what Stop does, last first

	writing  sync.Mutex
	log      *os.File
	status   string // the last program status, to send again after a restart
	progress bool
}

// New returns the terminal behind in and out, and leaves it as it is.
func New(in, out *os.File) *Terminal { return &Terminal{in: in, out: out} }

// Start takes the terminal over. Until Stop, it calls handle, which must not
// block, from other goroutines. It may be called again after Stop.
func (t *Terminal) Start(handle func(Event)) (err error) {
	defer func() {
		if err != nil {
			t.Stop()
			err = fmt.Errorf("cannot use the terminal: %w", err)
		}
	}()
	cooked, err := xterm.MakeRaw(t.in.Fd())
	if err != nil {
		return err
	}
	t.undo = append(t.undo, func() { _ = xterm.Restore(t.in.Fd(), cooked) }, enableEscapes(t.out))
	t.openLog()

	t.protocol = newProtocol(t.Write, handle)
	if err := t.startReading(handle); err != nil {
		return err
	}
	stop := func() { t.protocol.stop(t.Absent != nil && t.Absent()) }
	t.undo = append(t.undo, t.watchSize(func() { handle(Resize{}) }), stop)
	t.protocol.start(t.status)
	return nil
}

// startReading reads in a way that can be stopped, so that a child program
// does not lose its first key to us.
func (t *Terminal) startReading(handle func(Event)) error {
	reader, err := cancelreader.NewReader(t.in)
	if err != nil {
		return err
	}
	in, done := newInput(t.protocol.receive), t.protocol.readEnded
	crash.Go(func() {
		defer close(done)
		if err := in.read(reader); !errors.Is(err, cancelreader.ErrCanceled) {
			handle(Closed{err})
		}
	})
	t.undo = append(t.undo, func() {
		if reader.Cancel() {
			<-done
		}
		_ = reader.Close()
	})
	return nil
}

// openLog starts the copy of all output that PI_TUI_WRITE_LOG asks for.
func (t *Terminal) openLog() {
	path := os.Getenv("PI_TUI_WRITE_LOG")
	if path == "" {
		return
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		t.Write(fmt.Sprintf("PI_TUI_WRITE_LOG: %v\r\n", err))
		return
	}
	t.log = log
	t.undo = append(t.undo, func() { t.log = nil; _ = log.Close() })
}

// Stop gives the terminal back as it was found. A second call does nothing.
func (t *Terminal) Stop() {
	t.SetProgress(false)
	for i := len(t.undo) - 1; i >= 0; i-- {
		t.undo[i]()
	}
	t.undo, t.protocol = nil, nil
}

// Size returns the columns and rows, or 80 by 24 if the terminal does not say.
func (t *Terminal) Size() (width, height int) {
	width, height, err := xterm.GetSize(t.out.Fd())
	if err != nil || width <= 0 || height <= 0 {
		return 80, 24
	}
	return width, height
}

// RowAfterRewrap returns the cursor's row, from zero, in a terminal that is known to rewrap its
// rows when it shrinks, and to push those that no longer fit into its scrollback. That is tmux.
func (t *Terminal) RowAfterRewrap() (row int, ok bool) {
	if t.protocol == nil || !inTmux(os.Getenv) {
		return 0, false
	}
	return t.protocol.cursorRow()
}

// Write sends s as it is. A terminal that is gone is reported by [Closed].
func (t *Terminal) Write(s string) {
	t.writing.Lock()
	defer t.writing.Unlock()
	_, _ = t.out.WriteString(s)
	if t.log != nil {
		_, _ = t.log.WriteString(s)
	}
}
