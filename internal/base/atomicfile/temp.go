package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
)

// A temp is the file that takes new content until it is complete.
//
// A kill must not leave it in the user's folder. On Linux it has no name until
// the moment before the rename. And its name follows from the target's, so the
// next write of the target finds one that was left. Its writer holds a lock on
// it, which ends with the process: a file that can be locked has been left.
type temp struct {
	*os.File
	target string
	path   string // "" while it has no name
}

func newTemp(target string, perm fs.FileMode, named bool) (*temp, error) {
	t := &temp{target: target}
	if !named {
		dir, _ := filepath.Split(target)
		if file, err := createUnnamed(dir+".", perm); err == nil {
			t.File = file
			return t, nil
		}
	}
	return t, t.takeName(func(path string) (err error) {
		if t.File, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm); err == nil && !hold(t.File, path) {
			t.Close()
			return fs.ErrExist // another writer took it for a leftover before it was locked
		}
		return err
	})
}

// takeName calls create with the target's usual name for a temp or, if another writer is using that, a random one.
func (t *temp) takeName(create func(path string) error) error {
	dir, name := filepath.Split(t.target)
	path := fmt.Sprintf("%s.tau-%08x.tmp", dir, crc32.ChecksumIEEE([]byte(name)))
	removeIfLeft(path)
	err := create(path)
	if errors.Is(err, fs.ErrExist) {
		path = dir + ".tau-" + rand.Text() + ".tmp"
		err = create(path)
	}
	if err == nil {
		t.path = path
	}
	return err
}

// name gives the temp a name if it has none yet.
func (t *temp) name() error {
	if t.path != "" {
		return nil
	}
	return t.takeName(func(path string) error { return link(t.File, path) })
}

// discard closes the temp, and removes it unless it has become the target.
func (t *temp) discard() {
	if t.path != "" {
		releaseName(t.File)
		os.Remove(t.path)
	}
	t.Close()
}
