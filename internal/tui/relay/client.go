package relay

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	xterm "github.com/charmbracelet/x/term"
	"github.com/muesli/cancelreader"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/tui/term"
)

// ErrBroken says that the connection ended without a word from the host, as when its process has died.
var ErrBroken = errors.New("the connection broke")

// Client is a terminal that can be shown a host's program.
type Client struct {
	In, Out *os.File
	// Signals are those that ask this process to end. The host decides what follows from them.
	Signals <-chan syscall.Signal
}

// Relay copies bytes between the terminal and a host until the host ends that.
// However it ends, the terminal is left as it was found. First says that the
// host was opened with this connection, and so knows the terminal already.
func (c Client) Relay(conn io.ReadWriteCloser, first bool) (End, error) {
	defer conn.Close()
	r := &relaying{Client: c, conn: conn}
	defer crash.SetRescue(r.giveBack)()
	defer r.giveBack()
	defer onResize(func() { r.send(jsonFrame(kindResize, sizeOf(c.Out))) })()
	done := make(chan struct{})
	defer close(done)
	crash.Go(func() { r.passSignals(done) })
	if first {
		r.send(jsonFrame(kindResize, sizeOf(c.Out))) // It may have changed before anyone was watching.
	} else {
		r.arrive()
	}
	for frames := bufio.NewReader(conn); ; {
		f, err := readFrame(frames)
		if err != nil {
			return End{}, fmt.Errorf("%w: %w", ErrBroken, err)
		}
		if f.kind == kindEnd {
			var end End
			err := jsonx.Unmarshal(f.payload, &end)
			return end, err
		}
		if err := r.receive(f); err != nil {
			return End{}, fmt.Errorf("cannot use the terminal: %w", err)
		}
	}
}

// relaying is the state of one call of Relay.
type relaying struct {
	Client
	conn io.Writer
	// released says that the program wants no more keys.
	released bool
	// reading is held during each read of the terminal.
	reading sync.Mutex

	mu          sync.Mutex // A rescue comes from another goroutine.
	modes       modes
	stopReading func() // nil unless the terminal is raw and being read
}

// send ignores a failure, which the reading side of the connection will find too.
func (r *relaying) send(f frame) { _ = f.write(r.conn) }

func (r *relaying) arrive() {
	a := arrival{Size: sizeOf(r.Out), Env: map[string]string{}}
	for name := range strings.FieldsSeq(terminalVariables) {
		if value, set := os.LookupEnv(name); set {
			a.Env[name] = value
		}
	}
	r.send(jsonFrame(kindArrive, a))
}

func (r *relaying) passSignals(done <-chan struct{}) {
	for {
		select {
		case signal := <-r.Signals:
			r.send(frame{kindSignal, []byte{byte(signal)}})
		case <-done:
			return
		}
	}
}

func (r *relaying) receive(f frame) error {
	switch f.kind {
	case kindOutput:
		// Until the first output the terminal stays as the shell left it, so that Ctrl+C can end a slow start.
		if err := r.take(); err != nil {
			return err
		}
		r.mu.Lock()
		r.modes.follow(f.payload)
		r.mu.Unlock()
		_, _ = r.Out.Write(f.payload) // The reader of keys reports a terminal that is gone.
	case kindRelease:
		r.released = true
		r.giveBack()
	case kindSuspend:
		r.giveBack()
		if err := errors.Join(term.Suspend(), r.take()); err != nil {
			return err
		}
		_, _ = r.Out.WriteString(r.modes.redo())
		r.arrive()
	}
	return nil
}

// take makes the terminal raw and starts to pass its keys on.
func (r *relaying) take() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopReading != nil || r.released {
		return nil
	}
	keys, err := cancelreader.NewReader(r.In)
	if err != nil {
		return err
	}
	cooked, err := xterm.MakeRaw(r.In.Fd())
	if err != nil {
		return errors.Join(err, keys.Close())
	}
	crash.Go(func() { r.passKeys(keys) })
	r.stopReading = func() {
		if keys.Cancel() {
			r.reading.Lock() // A read that is still under way could take a key that is meant for the shell.
			defer r.reading.Unlock()
		}
		_ = xterm.Restore(r.In.Fd(), cooked)
	}
	return nil
}

func (r *relaying) passKeys(keys cancelreader.CancelReader) {
	defer keys.Close()
	buffer := make([]byte, 16<<10)
	for {
		r.reading.Lock()
		n, err := keys.Read(buffer)
		r.reading.Unlock()
		if n > 0 {
			r.send(frame{kindInput, buffer[:n]})
		}
		if errors.Is(err, cancelreader.ErrCanceled) {
			return
		} else if err != nil {
			r.send(frame{kindSignal, []byte{byte(syscall.SIGHUP)}})
			return
		}
	}
}

// giveBack undoes take, and whatever the program has changed and not changed back.
func (r *relaying) giveBack() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopReading != nil {
		_, _ = r.Out.WriteString(r.modes.undo())
		r.stopReading()
		r.stopReading = nil
	}
}
