//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func hasOtherNames(_ *os.File, info fs.FileInfo) bool {
	return info.Sys().(*syscall.Stat_t).Nlink > 1
}

// copyMetadata gives temp the owner, mode and extended attributes of the file at path.
func copyMetadata(temp *os.File, path string, info fs.FileInfo) error {
	stat := info.Sys().(*syscall.Stat_t)
	if err := temp.Chown(int(stat.Uid), int(stat.Gid)); err != nil {
		return err
	}
	// After Chown, which clears the set-id bits.
	if err := temp.Chmod(info.Mode()); err != nil {
		return err
	}
	// A file system without extended attributes has none to lose.
	names, _ := sized(func(buf []byte) (int, error) { return unix.Listxattr(path, buf) })
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		value, err := sized(func(buf []byte) (int, error) { return unix.Getxattr(path, name, buf) })
		if err != nil {
			return err
		}
		if err := unix.Fsetxattr(int(temp.Fd()), name, value, 0); err != nil {
			return err
		}
	}
	return nil
}

// sized makes a system call that reports the size it needs when it is given no buffer.
func sized(call func(buf []byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buf := make([]byte, size)
	if size, err = call(buf); err != nil {
		return nil, err
	}
	return buf[:size], nil
}
