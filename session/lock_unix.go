//go:build unix

package session

import (
	"errors"
	"os"
	"syscall"
)

// tryLock takes a lock that ends with the process, however that ends. Where
// the file system has no locks it succeeds: the file's size still shows a second writer.
func tryLock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func unlock(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) // closing the file unlocks it at the latest
}
