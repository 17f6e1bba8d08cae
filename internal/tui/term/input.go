package term

import (
	"io"
	"os"
	"strconv"
	"sync"
	"time"
)

// input turns the bytes that a terminal sends into sequences.
type input struct {
	escapeTimeout time.Duration

	mu       sync.Mutex
	splitter splitter
	burst    burst
	timer    *time.Timer
}

func newInput(emit func(sequence string)) *input {
	return &input{escapeTimeout: escapeTimeout(), burst: burst{emit: emit, gap: lineGap()}}
}

// escapeTimeout is how long a lone escape waits to become the start of a sequence.
func escapeTimeout() time.Duration {
	if ms, err := strconv.Atoi(os.Getenv("PI_TUI_ESC_TIMEOUT")); err == nil && ms > 0 {
		return time.Duration(ms) * time.Millisecond
	}
	if Remote() {
		return 100 * time.Millisecond
	}
	return 10 * time.Millisecond
}

// Remote reports whether the terminal is at the far end of a connection.
func Remote() bool {
	return os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_TTY") != "" || os.Getenv("MOSH_CONNECTION") != ""
}

// read emits sequences until r fails.
func (in *input) read(r io.Reader) error {
	buffer := make([]byte, 4096)
	for {
		n, err := r.Read(buffer)
		in.write(buffer[:n])
		if err != nil {
			return err
		}
	}
}

func (in *input) write(data []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.timer != nil {
		in.timer.Stop()
		in.timer = nil
	}
	in.splitter.write(data, in.burst.add)
	if wait := in.burst.endRead(); wait > 0 {
		in.unlessMoreComes(wait, func() {
			in.burst.release()
			in.awaitRest()
		})
	} else {
		in.awaitRest()
	}
}

// awaitRest gives an unfinished sequence some time to be finished.
func (in *input) awaitRest() {
	if len(in.splitter.pending) == 0 {
		return
	}
	in.unlessMoreComes(in.patience(), func() {
		in.splitter.flush(in.burst.add)
		in.burst.release()
	})
}

// unlessMoreComes calls do, with the lock held, if no input arrives for a while.
func (in *input) unlessMoreComes(wait time.Duration, do func()) {
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		if in.timer == timer { // Otherwise more input won the race for the lock.
			do()
		}
	})
	in.timer = timer
}

// patience is how long to wait for the rest of what is pending. Two bytes may
// be a whole key; more than that is surely unfinished, and on a slow link the
// rest would otherwise arrive as typing.
func (in *input) patience() time.Duration {
	switch pending := in.splitter.pending; {
	case in.splitter.inPaste():
		return 10 * time.Second
	case len(pending) > 2 || pending[0] != esc:
		return time.Second
	case len(pending) == 2 && pending[1] != esc:
		return max(in.escapeTimeout, 50*time.Millisecond)
	}
	return in.escapeTimeout
}
