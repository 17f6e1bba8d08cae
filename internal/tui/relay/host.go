package relay

import (
	"bytes"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/jsonx"
)

// flushTime is how long a program that has ended waits for its client to take the last output.
const flushTime = time.Minute

// A Program is what a host tells of its clients' coming and going. The host
// holds no lock that [Host.Detach] needs while it calls these methods.
type Program interface {
	// Hide says that no terminal shows the program. It should return when the program has stopped drawing.
	Hide()
	// Show says that a terminal shows it, and knows nothing of what was drawn before.
	Show()
	// Stop says that the terminal in which the program was started has sent a
	// signal, or has gone, which counts as SIGHUP. It reports whether the program
	// ends for that. If it does not, the client is detached.
	Stop(signal syscall.Signal) (ends bool)
	// Farewell returns the line that tells a detached client how to come back.
	Farewell() string
}

// Host holds the other side of the pseudo-terminal that is this process's terminal.
//
// The program's output is always read, whether a client takes it or not, so
// writing to the terminal never blocks for long. Reading a piece of output and
// queueing it happen under mu, and so does every change of client. A client
// therefore gets an unbroken part of the output, and its last frame comes after
// all that the program wrote before it asked for that frame.
type Host struct {
	master  *os.File
	program Program
	// turn makes arrivals and departures take turns, so that the last of Hide and Show is the true one.
	turn sync.Mutex

	mu      sync.Mutex
	client  *peer // nil while there is none
	modes   modes
	buffer  [16 << 10]byte
	closed  *End
	backlog int // how many bytes may wait for a client
}

// Open gives this process a new pseudo-terminal as its controlling terminal and
// its standard files. The process must lead a session that has no terminal. If
// first is not nil, it is the client whose terminal is standard input until then.
func Open(program Program, first io.ReadWriteCloser) (*Host, error) {
	master, err := takePseudoTerminal(first != nil)
	if err != nil {
		return nil, err
	}
	h := newHost(master, program, first)
	onSuspend(h.Suspend) // An editor that has the terminal asks in this way.
	return h, nil
}

func newHost(master *os.File, program Program, first io.ReadWriteCloser) *Host {
	h := &Host{master: master, program: program, backlog: maxBacklog}
	if first != nil {
		p := newPeer(first, true)
		h.client = p
		crash.Go(func() { h.listen(p) })
	}
	crash.Go(func() {
		whenReadable(master, func() (more bool, err error) {
			h.mu.Lock()
			defer h.mu.Unlock()
			return h.forward()
		})
	})
	return h
}

// forward passes on one piece of output, and reports whether there was one. The caller holds mu.
func (h *Host) forward() (more bool, err error) {
	n, err := readNow(h.master, h.buffer[:])
	if n == 0 {
		return false, err
	}
	h.modes.follow(h.buffer[:n])
	if p := h.client; p != nil && p.send(frame{kindOutput, bytes.Clone(h.buffer[:n])}) > h.backlog {
		p.discard()
		h.client = nil
		crash.Go(func() {
			p.send(jsonFrame(kindEnd, End{Code: 1, Message: "This terminal fell too far behind. " + h.program.Farewell()}))
			h.hideIfAlone()
		})
	}
	return true, nil
}

// drain forwards what the program has written so far. The caller holds mu.
func (h *Host) drain() {
	// The bound is for a child that never stops writing. A pseudo-terminal holds far less.
	for range 256 {
		if more, _ := h.forward(); !more {
			return
		}
	}
}

// tell sends a frame to the client after the output so far, and returns that client or nil.
// With only set, it does nothing for any other client.
func (h *Host) tell(only *peer, f frame) *peer {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.drain()
	p := h.client
	if p == nil || only != nil && p != only {
		return nil
	}
	if p.send(f); f.kind == kindEnd {
		h.client = nil
	}
	return p
}

// Attached reports whether there is a client.
func (h *Host) Attached() bool { return h.current() != nil }

func (h *Host) current() *peer {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.client
}

// Detach lets the client go. The program should have given the terminal back.
func (h *Host) Detach(end End) { h.tell(nil, jsonFrame(kindEnd, end)) }

// Suspend has the client return to its shell. Show is called when it is continued.
func (h *Host) Suspend() { h.tell(nil, frame{kind: kindSuspend}) }

// Release has the client stop reading keys, so that those typed while the program closes reach the shell.
func (h *Host) Release() { h.tell(nil, frame{kind: kindRelease}) }

// Close gives the client, and any that comes later, its end, and waits until the client has it.
// The process should exit next.
func (h *Host) Close(end End) {
	h.mu.Lock()
	h.closed = &end
	h.mu.Unlock()
	if p := h.tell(nil, jsonFrame(kindEnd, end)); p != nil {
		select {
		case <-p.flushed:
		case <-time.After(flushTime):
		}
	}
	spareChildren()
}

// Serve shows the program to a client, in place of any other, and returns when that client has gone.
func (h *Host) Serve(conn io.ReadWriteCloser) {
	var a arrival
	if f, err := readFrame(conn); err != nil || f.kind != kindArrive || jsonx.Unmarshal(f.payload, &a) != nil {
		conn.Close()
		return
	}
	p := newPeer(conn, false)
	if h.admit(p, a) {
		h.listen(p)
	}
	<-p.flushed
}

func (h *Host) admit(p *peer, a arrival) bool {
	h.turn.Lock()
	defer h.turn.Unlock()
	h.Detach(End{Message: "Another terminal has attached. " + h.program.Farewell()})
	h.program.Hide()
	h.mu.Lock()
	if end := h.closed; end != nil {
		h.mu.Unlock()
		p.send(jsonFrame(kindEnd, *end))
		return false
	}
	h.drain()
	h.client = p
	p.send(frame{kindOutput, []byte(h.modes.redo())})
	h.mu.Unlock()
	// The terminal is the whole process's, and so is its description: an editor that the program starts needs it too.
	for name := range strings.FieldsSeq(terminalVariables) {
		if value, set := a.Env[name]; set {
			os.Setenv(name, value)
		} else {
			os.Unsetenv(name)
		}
	}
	h.show(a.Size)
	return true
}

func (h *Host) show(s size) {
	setSize(h.master, s)
	h.program.Show()
	askToRedraw(h.master)
}

// listen acts on a client's frames until it has gone.
func (h *Host) listen(p *peer) {
	for {
		f, err := readFrame(p.conn)
		if err != nil {
			break
		}
		if h.current() == p {
			h.receive(p, f)
		}
	}
	if h.current() == p && p.first {
		h.program.Stop(syscall.SIGHUP)
	}
	h.dismiss(p, End{})
}

func (h *Host) receive(p *peer, f frame) {
	var a arrival
	switch {
	case f.kind == kindInput:
		_, _ = h.master.Write(f.payload) // This fails only when the process is ending.
	case f.kind == kindResize && jsonx.Unmarshal(f.payload, &a.Size) == nil:
		setSize(h.master, a.Size)
	case f.kind == kindArrive && jsonx.Unmarshal(f.payload, &a) == nil:
		h.turn.Lock()
		defer h.turn.Unlock()
		if h.current() == p {
			h.show(a.Size)
		}
	case f.kind == kindSignal && len(f.payload) == 1:
		if signal := syscall.Signal(f.payload[0]); !p.first || !h.program.Stop(signal) {
			h.dismiss(p, End{Code: 128 + int(signal), Message: h.program.Farewell()})
		}
	}
}

// dismiss lets a client go that the program did not send away itself.
func (h *Host) dismiss(p *peer, end End) {
	if h.tell(p, jsonFrame(kindEnd, end)) != nil {
		h.hideIfAlone()
	}
}

func (h *Host) hideIfAlone() {
	h.turn.Lock()
	defer h.turn.Unlock()
	if !h.Attached() {
		h.program.Hide()
	}
}
