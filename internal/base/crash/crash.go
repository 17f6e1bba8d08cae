// Package crash lets the process put one thing right, such as its terminal,
// before it ends out of order. Go runs only the deferred calls of the goroutine
// that panics, and os.Exit runs none.
package crash

import (
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// patience bounds the rescue, which may be stuck on whatever is ending the process.
const patience = 2 * time.Second

var rescue atomic.Pointer[func()]

// SetRescue makes f run, at most once, before [Go] or [Exit] ends the process.
func SetRescue(f func()) (unset func()) {
	once := sync.OnceFunc(f)
	rescue.Store(&once)
	return func() { rescue.CompareAndSwap(&once, nil) }
}

// Go runs f on a new goroutine. If f panics, the rescue comes before the process dies of it.
func Go(f func()) {
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				runRescue()
				panic(fault)
			}
		}()
		f()
	}()
}

// Exit is [os.Exit] after the rescue.
func Exit(code int) {
	runRescue()
	os.Exit(code)
}

func runRescue() {
	f := rescue.Load()
	if f == nil {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		(*f)()
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}
