package tools

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tau/tau/internal/base/scratch"
)

const (
	// lockFiles is how many locks all files share, so that lock files do not pile up.
	lockFiles   = 64
	maxLockWait = 30 * time.Second
)

var errLocked = errors.New("another Tau is in the middle of changing a file, and may be suspended. Nothing was changed; try again")

// beginChange waits until nobody else is changing a file, given by its identity.
//
// A change reads the file and then writes it, so of two that overlap, the
// later would undo the earlier. Resource orders the calls of one reply. The
// channel also covers hard links and callers other than the loop, and the lock
// file covers other Sets and the user's other processes.
func (s *Set) beginChange(ctx context.Context, file string) (end func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case s.changing <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	unlock, err := lockAcrossProcesses(ctx, file)
	if err != nil {
		<-s.changing
		return nil, err
	}
	return func() { unlock(); <-s.changing }, nil
}

// lockAcrossProcesses takes a lock that the system releases if Tau dies. Where
// there can be no lock file, it goes on without, or no file could be changed at all.
func lockAcrossProcesses(ctx context.Context, file string) (unlock func(), err error) {
	dir, err := scratch.Dir()
	if err != nil {
		return func() {}, nil
	}
	// Some file systems ignore case.
	number := crc32.ChecksumIEEE([]byte(strings.ToLower(file))) % lockFiles
	path := filepath.Join(dir, fmt.Sprintf("change-%d.lock", number))
	_ = os.Chtimes(path, time.Time{}, time.Now()) // or a sweep could remove it while it is held

	ctx, cancel := context.WithTimeoutCause(ctx, maxLockWait, errLocked)
	defer cancel()
	lock := flock.New(path)
	if locked, _ := lock.TryLockContext(ctx, 2*time.Millisecond); !locked && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return func() { _ = lock.Close() }, nil
}
