package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// sync waits until the disk has what was written, so that a power cut does not
// take it. It holds no lock meanwhile, because a screen may be reading the session.
func (s *Session) sync() error {
	s.mu.Lock()
	w := s.writer
	if w == nil || !w.unsynced {
		s.mu.Unlock()
		return nil
	}
	path, created := w.path, w.created
	w.unsynced, w.created = false, false
	s.mu.Unlock()

	// Windows syncs only a file that is open for writing, and no folder.
	// Asking for both at once lets the file system serve them with one commit.
	var folder sync.WaitGroup
	if created {
		folder.Go(func() { _ = syncPath(filepath.Dir(path), os.O_RDONLY) })
	}
	err := syncPath(path, os.O_WRONLY)
	folder.Wait()
	// Some file systems cannot sync. A file that is gone is replaced with the next entry.
	if err == nil || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fmt.Errorf("the disk may not have all of the session: %w", err)
}

func syncPath(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
