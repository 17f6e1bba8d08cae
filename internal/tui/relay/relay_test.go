//go:build unix

package relay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	xterm "github.com/charmbracelet/x/term"

	"github.com/tau/tau/internal/base/jsonx"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// idleProgram draws nothing by itself. The tests write to its terminal.
type idleProgram struct {
	shown   chan struct{}
	stopped atomic.Int32
}

func (*idleProgram) Hide()            {}
func (p *idleProgram) Show()          { p.shown <- struct{}{} }
func (*idleProgram) Farewell() string { return "come back" }
func (p *idleProgram) Stop(signal syscall.Signal) bool {
	p.stopped.Store(int32(signal))
	return false
}

type rig struct {
	*Host
	program *idleProgram
	// terminal is the program's side.
	terminal *os.File
}

func newRig(t *testing.T, first io.ReadWriteCloser) rig {
	t.Setenv("TERM", "xterm") // An arrival changes it.
	master, slave, err := openPair()
	must(0, err)
	t.Cleanup(func() { master.Close(); slave.Close() })
	must(xterm.MakeRaw(slave.Fd()))
	program := &idleProgram{shown: make(chan struct{}, 100)}
	return rig{newHost(master, program, first), program, slave}
}

func (r rig) attach(s size) net.Conn {
	ours, theirs := net.Pipe()
	go r.Serve(theirs)
	must(0, jsonFrame(kindArrive, arrival{Size: s}).write(ours))
	<-r.program.shown
	return ours
}

func readToEnd(conn io.Reader) (output string, end End) {
	var all strings.Builder
	for {
		f := must(readFrame(conn))
		if f.kind == kindEnd {
			must(0, jsonx.Unmarshal(f.payload, &end))
			return all.String(), end
		}
		all.Write(f.payload)
	}
}

func TestEachClientGetsAllThatWasWrittenInItsTime(t *testing.T) {
	r, random := newRig(t, nil), rand.New(rand.NewPCG(17, 0))
	for round := range 50 {
		must(r.terminal.WriteString("for nobody"))
		want := size{Columns: uint16(20 + round), Rows: 9}
		conn := r.attach(want)
		if got := sizeOf(r.terminal); got != want {
			t.Fatalf("the size is %v, want %v", got, want)
		}
		written := strings.Repeat(fmt.Sprint(round, " "), random.IntN(10_000))
		must(r.terminal.WriteString(written))
		r.Detach(End{Code: round})
		if got, end := readToEnd(conn); got != written || end.Code != round {
			t.Fatalf("round %d: got %d bytes of %d, and %+v", round, len(got), len(written), end)
		}
	}
}

func TestANewClientTakesOverWithTheModesInForce(t *testing.T) {
	r := newRig(t, nil)
	old := r.attach(size{})
	must(r.terminal.WriteString("\x1b[?1049hin an editor"))
	next := r.attach(size{})
	if _, end := readToEnd(old); !strings.Contains(end.Message, "Another terminal") {
		t.Errorf("the old client was told %+v", end)
	}
	r.Detach(End{})
	if got, _ := readToEnd(next); got != "\x1b[?1049h" {
		t.Errorf("the new client got %q", got)
	}
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	ours, theirs := net.Pipe()
	r := newRig(t, theirs)
	r.mu.Lock()
	r.backlog = 100_000
	r.mu.Unlock()
	for piece := make([]byte, 10_000); r.Attached(); {
		must(r.terminal.Write(piece))
	}
	if _, end := readToEnd(ours); end.Code != 1 || !strings.Contains(end.Message, "behind") || r.program.stopped.Load() != 0 {
		t.Errorf("the end is %+v, and the signal %d", end, r.program.stopped.Load())
	}
}

func TestOnlyTheFirstTerminalCanStopTheProgram(t *testing.T) {
	ours, theirs := net.Pipe()
	r := newRig(t, theirs)
	must(0, frame{kindSignal, []byte{byte(syscall.SIGHUP)}}.write(ours))
	readToEnd(ours)
	later := r.attach(size{})
	must(0, frame{kindSignal, []byte{byte(syscall.SIGTERM)}}.write(later))
	if _, end := readToEnd(later); end.Code != 143 || r.program.stopped.Load() != int32(syscall.SIGHUP) {
		t.Errorf("the end is %+v, and the last signal %d", end, r.program.stopped.Load())
	}
}

func TestTheClientRestoresTheTerminalWhenTheHostDies(t *testing.T) {
	master, user, err := openPair()
	must(0, err)
	defer master.Close()
	defer user.Close()
	before := must(xterm.GetState(user.Fd()))
	ours, theirs := net.Pipe()
	go func() {
		must(readFrame(theirs))
		must(0, frame{kindOutput, []byte("\x1b[?1049h\x1b[>7u\x1b[?25l")}.write(theirs))
		theirs.Close()
	}()
	if _, err := (Client{In: user, Out: user}).Relay(ours, true); !errors.Is(err, ErrBroken) {
		t.Errorf("the error is %v", err)
	}
	want := "\x1b[?1049h\x1b[>7u\x1b[?25l\x1b[?25h\x1b[<u\x1b[?1049l"
	got := make([]byte, len(want))
	must(io.ReadFull(master, got))
	if after := must(xterm.GetState(user.Fd())); string(got) != want || *after != *before {
		t.Errorf("the terminal got %q, and its settings went from %v to %v", got, before, after)
	}
}

// FuzzFrames gives a host's reader any bytes. What it accepts must be exactly what writing gives back.
func FuzzFrames(f *testing.F) {
	f.Add([]byte("i\x00\x00\x00\x02hi" + "w\x00\x00\x00\x0d{\"columns\":9}"))
	f.Add([]byte("o\xff\xff\xff\xff"))
	f.Add([]byte("o\x00\x00\x00\x0f\x1b[?1049;25h\x1b[>u"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var again bytes.Buffer
		var whole, bytewise modes
		for in := bytes.NewReader(data); ; {
			read, err := readFrame(in)
			if err != nil {
				break
			}
			must(0, read.write(&again))
			whole.follow(read.payload)
			for i := range read.payload {
				bytewise.follow(read.payload[i : i+1])
			}
		}
		if !bytes.HasPrefix(data, again.Bytes()) {
			t.Errorf("%q came back as %q", data, again.Bytes())
		}
		if whole.redo() != bytewise.redo() {
			t.Errorf("the modes depend on how the output is split: %q and %q", whole.redo(), bytewise.redo())
		}
		if whole.follow([]byte(whole.undo())); whole.redo() != "" {
			t.Errorf("%q is left after undoing", whole.redo())
		}
	})
}
