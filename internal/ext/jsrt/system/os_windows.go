package system

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// portable returns the POSIX error that Node reports for one of Windows.
func portable(errno syscall.Errno) syscall.Errno {
	switch {
	case errno == windows.ERROR_DIR_NOT_EMPTY:
		return syscall.ENOTEMPTY
	case errors.Is(errno, fs.ErrNotExist):
		return syscall.ENOENT
	case errors.Is(errno, fs.ErrExist):
		return syscall.EEXIST
	case errors.Is(errno, fs.ErrPermission):
		return syscall.EPERM
	case errno == windows.ERROR_SHARING_VIOLATION:
		return syscall.EBUSY
	case errno == windows.ERROR_BROKEN_PIPE, errno == windows.ERROR_NO_DATA:
		return syscall.EPIPE
	case errno == windows.WSAECONNREFUSED:
		return syscall.ECONNREFUSED
	case errno == windows.WSAECONNRESET:
		return syscall.ECONNRESET
	case errno == windows.WSAEADDRINUSE:
		return syscall.EADDRINUSE
	}
	return errno
}

func errnoName(errno syscall.Errno) string {
	names := map[syscall.Errno]string{
		syscall.ENOENT: "ENOENT", syscall.EEXIST: "EEXIST", syscall.EPERM: "EPERM", syscall.EACCES: "EACCES",
		syscall.EBADF: "EBADF", syscall.EBUSY: "EBUSY", syscall.EINVAL: "EINVAL", syscall.EISDIR: "EISDIR",
		syscall.ENOTEMPTY: "ENOTEMPTY", syscall.EPIPE: "EPIPE", syscall.ESRCH: "ESRCH", syscall.ENOBUFS: "ENOBUFS",
		syscall.ECONNREFUSED: "ECONNREFUSED", syscall.ECONNRESET: "ECONNRESET", syscall.EADDRINUSE: "EADDRINUSE",
		syscall.ETIMEDOUT: "ETIMEDOUT",
	}
	if name, ok := names[errno]; ok {
		return name
	}
	return "UNKNOWN"
}

func signals() map[string]int {
	return map[string]int{"SIGHUP": 1, "SIGINT": 2, "SIGQUIT": 3, "SIGKILL": 9, "SIGTERM": 15}
}

// kill ends the process for every signal but 0, which asks whether it exists.
func kill(pid, signal int) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return syscall.ESRCH
	}
	defer process.Release()
	if signal == 0 {
		return nil
	}
	return process.Kill()
}

func killedBy(*os.ProcessState) string { return "" }

func configure(cmd *exec.Cmd, options spawnOptions) {
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if options.Detached {
		cmd.SysProcAttr.CreationFlags = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	}
	if options.Verbatim {
		cmd.SysProcAttr.CmdLine = strings.Join(cmd.Args, " ")
	}
}

// executableIn leaves out batch files, as Node does: cmd.exe would read their arguments as commands.
func executableIn(path string) string {
	for _, extension := range []string{".com", ".exe"} {
		candidate := path
		if !strings.HasSuffix(strings.ToLower(path), extension) {
			candidate += extension
		}
		if info, err := os.Stat(candidate); err == nil && !info.IsDir() {
			return candidate
		}
	}
	return ""
}

func access(path string, mode uint32) error {
	const write = 2
	info, err := os.Stat(path)
	if err == nil && mode&write != 0 && !info.IsDir() && info.Mode().Perm()&0o200 == 0 {
		return syscall.EPERM
	}
	return err
}

func unlink(path string) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		return syscall.EPERM
	}
	return os.Remove(path)
}

func rename(from, to string) error { return os.Rename(from, to) }

// twoWayPipe fails, because Go cannot hand a child more than three descriptors on Windows.
func twoWayPipe() (io.Closer, *os.File, error) { return nil, nil, errors.ErrUnsupported }

func umask(int) int { return 0 }

func openFlags() map[string]int { return map[string]int{} }

func statPath(path string, follow bool) (fileStat, error) {
	if follow {
		return newFileStat(os.Stat(path))
	}
	return newFileStat(os.Lstat(path))
}

func statFile(file *os.File) (fileStat, error) { return newFileStat(file.Stat()) }

func newFileStat(info fs.FileInfo, err error) (fileStat, error) {
	if err != nil {
		return fileStat{}, err
	}
	modified := float64(info.ModTime().UnixMicro()) / 1e3
	mode := typeBits(info.Mode()) | uint32(info.Mode().Perm())
	return fileStat{Mode: float64(mode), Nlink: 1, Size: info.Size(), Atime: modified, Mtime: modified, Ctime: modified}, nil
}
