//go:build unix

package atomicfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func tryLock(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

// hold locks a new file, and reports whether path still names it. On a file
// system without locks that is as good, because nobody removes leftovers there.
func hold(file *os.File, path string) bool {
	return !errors.Is(tryLock(file), unix.EWOULDBLOCK) && names(path, file)
}

func removeIfLeft(path string) {
	file, err := os.OpenFile(path, os.O_WRONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if tryLock(file) == nil && names(path, file) {
		os.Remove(path)
	}
}

func names(path string, file *os.File) bool {
	named, err := os.Lstat(path)
	open, _ := file.Stat()
	return err == nil && os.SameFile(named, open)
}

// releaseName does nothing: an open file can be renamed or removed, and its lock must last until then.
func releaseName(*os.File) {}
