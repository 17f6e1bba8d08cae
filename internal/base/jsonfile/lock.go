package jsonfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"time"
)

// Pi's lock is a directory named FILE.lock, whose holder keeps its time fresh.
const (
	// staleAfter is the longest that Pi lets a live lock go untouched.
	staleAfter = 30 * time.Second
	// touchEvery is well within the 10 s after which Pi takes over a lock on settings.
	touchEvery = 2 * time.Second
	pollEvery  = 20 * time.Millisecond
)

func lock(ctx context.Context, path string) (unlock func(), err error) {
	dir := path + ".lock"
	for {
		err := os.Mkdir(dir, 0o700)
		if err == nil {
			return hold(dir), nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if isStale(dir) {
			removeStale(dir)
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("another process holds %s: %w", dir, context.Cause(ctx))
		case <-time.After(pollEvery/2 + rand.N(pollEvery)):
		}
	}
}

// hold keeps a lock fresh until the returned function releases it.
func hold(dir string) (release func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case now := <-time.After(touchEvery):
				_ = os.Chtimes(dir, now, now) // the next touch may work
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
		_ = os.Remove(dir) // one that stays goes stale
	}
}

func isStale(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && time.Since(info.ModTime()).Abs() > staleAfter
}

// removeStale removes a dead process's lock. A second lock guards this, or
// the slower of two waiters would remove the lock that the faster just took.
func removeStale(dir string) {
	guard := dir + ".takeover"
	if os.Mkdir(guard, 0o700) != nil {
		if isStale(guard) {
			_ = os.Remove(guard)
		}
		return
	}
	defer os.Remove(guard)
	if isStale(dir) {
		_ = os.Remove(dir)
	}
}
