package main

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/tau/tau/internal/tui/term"
)

// terminalLoan says whether another program, such as the user's editor, has the
// terminal. Ctrl+C is then meant for it, though the system signals both.
var terminalLoan loan

type loan struct{ until atomic.Int64 }

func (l *loan) isOut() bool { return time.Now().UnixNano() < l.until.Load() }

// lendingTerminal records in terminalLoan when the interface lets go of the terminal.
type lendingTerminal struct{ *term.Terminal }

func (t lendingTerminal) Stop() {
	terminalLoan.until.Store(math.MaxInt64)
	t.Terminal.Stop()
}

func (t lendingTerminal) Start(handle func(term.Event)) error {
	if terminalLoan.isOut() {
		// The signal that ended the other program may reach us after the terminal does.
		terminalLoan.until.Store(time.Now().Add(time.Second).UnixNano())
	}
	return t.Terminal.Start(handle)
}
