// Package watch follows the files that the screen shows something of, at no cost while they rest.
package watch

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tau/tau/internal/base/fspath"
)

// settle is how long a file must rest, so that a save in several steps is one change.
const settle = 40 * time.Millisecond

// File calls changed once it is watching, and after each change to a file, until ctx ends.
// It watches the folder, since editors and git save by renaming.
func File(ctx context.Context, path string, changed func()) error {
	path = fspath.Real(path)
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.Add(filepath.Dir(path)); err != nil {
		return err
	}
	rested := time.NewTimer(0)
	defer rested.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if filepath.Base(event.Name) == filepath.Base(path) {
				rested.Reset(settle)
			}
		case <-watcher.Errors: // events were lost, and one may have been ours
			rested.Reset(settle)
		case <-rested.C:
			changed()
		}
	}
}
