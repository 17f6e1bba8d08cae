// Package atomicfile replaces the content of a file so that a failed write
// leaves the old content, and a successful one changes nothing but the content.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is how many symbolic links Linux follows before it reports a loop.
const maxLinks = 40

// errNoSubstitute means that no new file can stand in for the old one.
var errNoSubstitute = errors.New("the file cannot be replaced by another")

// errNoName means that a file without a name cannot be given one, as where there is no /proc.
var errNoName = errors.New("the temporary file cannot be named")

var errNotRestored = errors.New("the old content could not be restored")

// Write sets the content of the file at path. A new file gets perm, less the
// umask; its folder must exist. An existing file keeps its mode, owner, extended
// attributes and hard links, and a symbolic link is written through.
//
// Normally a complete copy is renamed over the file, so that readers and
// crashes see either content whole. Where that would lose something (hard links,
// another owner, a mount point, a read-only folder), the file is overwritten
// in place and restored on failure. Meanwhile [KeepCopy] has the old content.
func Write(path string, data []byte, perm fs.FileMode) error {
	err := write(path, data, perm)
	if err == nil {
		return nil
	}
	// The inner error may name the temporary file, which means nothing to the reader.
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

func write(path string, data []byte, perm fs.FileMode) error {
	target, old, err := follow(path)
	if err != nil {
		return err
	}
	if old == nil {
		return replace(target, data, perm, nil)
	}
	if !old.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	// A rename would get around the file's own permissions.
	file, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	linked := hasOtherNames(file, old)
	file.Close()
	if !linked {
		if err := replace(target, data, 0o600, old); !errors.Is(err, errNoSubstitute) {
			return err
		}
	}
	return overwrite(target, data)
}

// follow resolves symbolic links, dangling ones too. info is nil if target does not exist.
func follow(path string) (target string, info fs.FileInfo, err error) {
	for range maxLinks {
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, info, err
		}
		link, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(link) {
			// Join would cancel ".." against a folder that is itself a link.
			dir, _ := filepath.Split(path)
			link = dir + link
		}
		path = link
	}
	return "", nil, errors.New("too many levels of symbolic links")
}

// replace renames a complete temporary file to target. old describes the file
// that is there now, if any.
func replace(target string, data []byte, perm fs.FileMode, old fs.FileInfo) error {
	err := replaceThrough(target, data, perm, old, false)
	if errors.Is(err, errNoName) {
		return replaceThrough(target, data, perm, old, true)
	}
	return err
}

func replaceThrough(target string, data []byte, perm fs.FileMode, old fs.FileInfo, named bool) error {
	temp, err := newTemp(target, perm, named)
	if err != nil {
		if old != nil {
			return errNoSubstitute
		}
		return err
	}
	defer temp.discard()
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if old != nil && copyMetadata(temp.File, target, old) != nil {
		return errNoSubstitute
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if temp.name() != nil {
		return errNoName
	}
	releaseName(temp.File)
	if err = rename(temp.path, target, old != nil); err == nil {
		temp.path = ""
	}
	return err
}

func rename(from, to string, exists bool) error {
	err := os.Rename(from, to)
	if err != nil && exists {
		return errNoSubstitute
	}
	return errors.Unwrap(err)
}

// overwrite changes the file in place.
func overwrite(path string, data []byte) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// A crash from here on leaves the file mixed, and this copy behind.
	copyPath, err := KeepCopy("", path, old)
	if err != nil {
		return overwriteKnown(path, old, data)
	}
	if err = overwriteKnown(path, old, data); errors.Is(err, errNotRestored) {
		return fmt.Errorf("%w; it is in %s", err, copyPath)
	}
	os.Remove(copyPath)
	return err
}

func overwriteKnown(path string, old, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()

	// The part that needs new space goes first, so that a full disk is met
	// while the old bytes are untouched.
	shared := min(len(old), len(data))
	if _, err := file.WriteAt(data[shared:], int64(shared)); err != nil {
		return restored(err, file.Truncate(int64(len(old))))
	}
	if n, err := file.WriteAt(data[:shared], 0); err != nil {
		return restored(err, setPrefix(file, old[:n], len(old)))
	}
	if err := file.Truncate(int64(len(data))); err != nil {
		return restored(err, setPrefix(file, old, len(old)))
	}
	return file.Sync()
}

func setPrefix(file *os.File, prefix []byte, size int) error {
	_, err := file.WriteAt(prefix, 0)
	return errors.Join(err, file.Truncate(int64(size)))
}

// restored returns the cause of a failed write, and says so if undoing it failed too.
func restored(cause, undo error) error {
	if undo == nil {
		return cause
	}
	return fmt.Errorf("%s; %w: %s", cause.Error(), errNotRestored, undo.Error())
}
