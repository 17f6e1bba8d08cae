package system

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

func (s *System) fileFuncs() map[string]any {
	return map[string]any{
		"fs.flags":     allOpenFlags,
		"fs.open":      s.open,
		"fs.read":      s.readAt,
		"fs.write":     s.writeAt,
		"fs.fstat":     s.fstat,
		"fs.fsync":     func(handle int) error { return s.withFile(handle, (*os.File).Sync) },
		"fs.fchmod":    s.fchmod,
		"fs.ftruncate": s.ftruncate,
		"fs.readAll":   s.readAll,
		"fs.readFile":  os.ReadFile,
		"fs.writeFile": writeFile,
		"fs.copyFile":  copyFile,
		"fs.stat":      statPath,
		"fs.access":    access,
		"fs.readdir":   readDir,
		"fs.mkdir":     mkdir,
		"fs.rmdir":     syscall.Rmdir,
		"fs.rm":        remove,
		"fs.unlink":    unlink,
		"fs.rename":    rename,
		"fs.link":      os.Link,
		"fs.symlink":   os.Symlink,
		"fs.readlink":  os.Readlink,
		"fs.realpath":  realPath,
		"fs.chmod":     syscall.Chmod,
		"fs.chown":     os.Chown,
		"fs.truncate":  os.Truncate,
		"fs.utimes":    setTimes,
	}
}

type fileStat struct {
	Dev     float64 `json:"dev"`
	Ino     float64 `json:"ino"`
	Mode    float64 `json:"mode"`
	Nlink   float64 `json:"nlink"`
	UID     uint32  `json:"uid"`
	GID     uint32  `json:"gid"`
	Size    int64   `json:"size"`
	Blksize float64 `json:"blksize"`
	Blocks  int64   `json:"blocks"`
	Atime   float64 `json:"atimeMs"`
	Mtime   float64 `json:"mtimeMs"`
	Ctime   float64 `json:"ctimeMs"`
}

func allOpenFlags() map[string]int {
	flags := map[string]int{
		"O_RDONLY": os.O_RDONLY, "O_WRONLY": os.O_WRONLY, "O_RDWR": os.O_RDWR, "O_CREAT": os.O_CREATE,
		"O_EXCL": os.O_EXCL, "O_TRUNC": os.O_TRUNC, "O_APPEND": os.O_APPEND, "O_SYNC": os.O_SYNC,
	}
	maps.Copy(flags, openFlags())
	return flags
}

func (s *System) open(path string, flags int, mode fs.FileMode) (int, error) {
	file, err := os.OpenFile(path, flags, mode.Perm())
	if err != nil {
		return 0, err
	}
	return s.add(file), nil
}

func (s *System) withFile(handle int, use func(*os.File) error) error {
	file, err := get[*os.File](s, handle)
	if err != nil {
		return err
	}
	return use(file)
}

// readAt reads up to length bytes, at the file's own position if position is negative.
func (s *System) readAt(handle, length int, position int64) ([]byte, error) {
	data, n := make([]byte, max(length, 0)), 0
	err := s.withFile(handle, func(file *os.File) (err error) {
		if position < 0 {
			n, err = file.Read(data)
		} else {
			n, err = file.ReadAt(data, position)
		}
		return err
	})
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

func (s *System) writeAt(handle int, data []byte, position int64) (n int, err error) {
	if position < 0 {
		return s.write(handle, data)
	}
	err = s.withFile(handle, func(file *os.File) (err error) {
		n, err = file.WriteAt(data, position)
		return err
	})
	return n, err
}

func (s *System) readAll(handle int) ([]byte, error) {
	reader, err := get[io.Reader](s, handle)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

func (s *System) fstat(handle int) (fileStat, error) {
	file, err := get[*os.File](s, handle)
	if err != nil {
		return fileStat{}, err
	}
	return statFile(file)
}

func (s *System) fchmod(handle int, mode fs.FileMode) error {
	return s.withFile(handle, func(file *os.File) error { return file.Chmod(mode.Perm()) })
}

func (s *System) ftruncate(handle int, size int64) error {
	return s.withFile(handle, func(file *os.File) error { return file.Truncate(size) })
}

func writeFile(path string, data []byte, flags int, mode fs.FileMode) error {
	file, err := os.OpenFile(path, flags, mode.Perm())
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func copyFile(from, to string, exclusive bool) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	switch existing, _ := os.Stat(to); {
	case info.IsDir():
		return syscall.EISDIR
	case exclusive:
		flags |= os.O_EXCL
	case os.SameFile(info, existing):
		return nil // truncating the copy would destroy the original
	}
	copied, err := os.OpenFile(to, flags, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Chmod(info.Mode().Perm()), copied.Close())
}

type dirEntry struct {
	Name string `json:"name"`
	Dir  string `json:"dir"` // relative to the folder that was asked for
	Mode uint32 `json:"mode"`
}

// readDir lists a folder and, if asked, those below it, breadth first.
func readDir(root string, recursive bool) ([]dirEntry, error) {
	var list []dirEntry
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		path := root
		if queue[0] != "" {
			path += string(filepath.Separator) + queue[0]
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			list = append(list, dirEntry{entry.Name(), queue[0], typeBits(entry.Type())})
			if recursive && entry.IsDir() {
				queue = append(queue, filepath.Join(queue[0], entry.Name()))
			}
		}
	}
	return list, nil
}

// typeBits returns POSIX's S_IF* value for a kind of file.
func typeBits(mode fs.FileMode) uint32 {
	switch {
	case mode&fs.ModeSymlink != 0:
		return 0o120000
	case mode.IsDir():
		return 0o040000
	case mode&fs.ModeNamedPipe != 0:
		return 0o010000
	case mode&fs.ModeSocket != 0:
		return 0o140000
	case mode&fs.ModeCharDevice != 0:
		return 0o020000
	case mode&fs.ModeDevice != 0:
		return 0o060000
	}
	return 0o100000
}

// mkdir returns the first folder that a recursive call made, if any.
func mkdir(path string, mode fs.FileMode, recursive bool) (string, error) {
	if !recursive {
		return "", os.Mkdir(path, mode.Perm())
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", syscall.EEXIST
	}
	first := ""
	for dir, _ := filepath.Abs(path); dir != first; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); err == nil {
			break
		}
		first = dir
	}
	return first, os.MkdirAll(path, mode.Perm())
}

func remove(path string, recursive, force bool) error {
	info, err := os.Lstat(path)
	switch {
	case force && errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case recursive:
		return os.RemoveAll(path)
	case info.IsDir():
		return syscall.EISDIR
	}
	return os.Remove(path)
}

func realPath(path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		return "", err // EvalSymlinks reports a loop without its number
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func setTimes(path string, accessedMs, modifiedMs float64) error {
	return os.Chtimes(path, time.UnixMicro(int64(accessedMs*1e3)), time.UnixMicro(int64(modifiedMs*1e3)))
}
