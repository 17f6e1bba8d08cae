// Package sessionproc runs a session in a process of its own, which can outlive its terminal.
//
// Such a process owns the session file, the run and the extension host. It draws
// its terminal interface on a pseudo-terminal, and serves HTTP on a socket in a
// folder that only its user can enter. There is no daemon: that folder is the list.
//
// [Self] is the process as it sees itself. [Process] is one seen from outside,
// and comes from [List], [Find] or [StartInBackground].
package sessionproc

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/session"
)

// statusTime is how long a process has to say what it is doing.
const statusTime = 5 * time.Second

// ErrNotLive says that no live session has an id.
var ErrNotLive = errors.New("no such session is live")

// The states of a session.
const (
	Working = "working"
	Waiting = "waiting" // for the answer to a question
	Idle    = "idle"
)

// Status is what a live session says of itself. Its JSON is what tau ps --json prints.
type Status struct {
	ID    string  `json:"id"`
	State string  `json:"state"`
	CWD   string  `json:"cwd"`
	Name  string  `json:"name"`
	Model string  `json:"model"`
	Cost  float64 `json:"cost"`
	Doing string  `json:"doing"`
	// Attached says that a terminal shows the session.
	Attached bool `json:"attached"`
	// File is empty for a session that is not stored.
	File    string    `json:"file"`
	PID     int       `json:"pid"`
	Started time.Time `json:"started"`
	Version string    `json:"version"`
}

// socketDir lies among the temporary files, which a sandbox hides: whoever reaches a socket can type into its session.
func socketDir() (string, error) {
	dir, err := scratch.Dir()
	return filepath.Join(dir, "live"), err
}

// newSocketPath names a socket after its process, since a session's id changes with /new.
// The random part is for containers that share a home and number their processes alike.
func newSocketPath() (string, error) {
	dir, err := socketDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, fmt.Sprintf("%d-%s", os.Getpid(), rand.Text()[:6])), os.MkdirAll(dir, 0o700)
}

func pidOf(socket string) int {
	number, _, _ := strings.Cut(filepath.Base(socket), "-")
	pid, _ := strconv.Atoi(number)
	return pid
}

// List returns the user's live sessions, the oldest first. Beside them it may
// return an error that names processes which did not answer.
func List(ctx context.Context) ([]Process, error) {
	dir, err := socketDir()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	found, errs := make([]Process, len(entries)), make([]error, len(entries))
	var asking sync.WaitGroup
	for i, entry := range entries {
		asking.Go(func() { found[i], errs[i] = probe(ctx, filepath.Join(dir, entry.Name())) })
	}
	asking.Wait()
	found = slices.DeleteFunc(found, func(p Process) bool { return p.ID == "" })
	slices.SortFunc(found, func(a, b Process) int { return a.Started.Compare(b.Started) })
	return found, errors.Join(errs...)
}

// probe returns the zero Process for a socket whose process has ended or is ending.
func probe(ctx context.Context, socket string) (Process, error) {
	p, err := At(ctx, socket)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Process{}, fmt.Errorf("the session in process %d does not answer", pidOf(socket))
	case errors.Is(err, syscall.ECONNREFUSED) && !running(pidOf(socket)):
		// The refusal alone is no proof, since a process that is about to listen gives it too.
		os.Remove(socket)
	}
	return p, nil
}

// Find returns the live session with an id, or else the only one whose id starts with it.
func Find(ctx context.Context, id string) (Process, error) {
	all, err := List(ctx)
	if i := slices.IndexFunc(all, func(p Process) bool { return p.ID == id }); i >= 0 {
		return all[i], nil
	}
	all = slices.DeleteFunc(all, func(p Process) bool { return id == "" || !strings.HasPrefix(p.ID, id) })
	switch len(all) {
	case 0:
		return Process{}, cmp.Or(err, fmt.Errorf("%q: %w", id, ErrNotLive))
	case 1:
		return all[0], nil
	}
	return Process{}, fmt.Errorf("the ids of %d live sessions start with %q, such as %s and %s", len(all), id, all[0].ID, all[1].ID)
}

// Owner returns the other process that has a session file live, if there is one.
func Owner(ctx context.Context, file string) (Process, bool) {
	if !session.InUse(file) {
		return Process{}, false
	}
	all, _ := List(ctx) // One that does not answer cannot be attached to.
	return OwnerAmong(all, file)
}

// OwnerAmong is [Owner] for a caller that has the list.
func OwnerAmong(all []Process, file string) (Process, bool) {
	wanted, _ := os.Stat(file)
	for _, p := range all {
		if theirs, err := os.Stat(p.File); err == nil && os.SameFile(wanted, theirs) && p.PID != os.Getpid() {
			return p, true
		}
	}
	return Process{}, false
}
