//go:build unix

package system

import (
	"cmp"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

func portable(errno syscall.Errno) syscall.Errno { return errno }

func errnoName(errno syscall.Errno) string { return cmp.Or(unix.ErrnoName(errno), "UNKNOWN") }

// signals returns the number of each signal, by name.
func signals() map[string]int {
	numbers := map[string]int{}
	for n := 1; n < 32; n++ {
		if name := unix.SignalName(syscall.Signal(n)); name != "" {
			numbers[name] = n
		}
	}
	return numbers
}

func kill(pid, signal int) error { return syscall.Kill(pid, syscall.Signal(signal)) }

// killedBy returns the name of the signal that ended a process, if one did.
func killedBy(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}

func configure(cmd *exec.Cmd, options spawnOptions) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: options.Detached}
}

func twoWayPipe() (ours io.Closer, theirs *os.File, err error) {
	syscall.ForkLock.RLock() // no other child may start before both are marked
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(pair[0])
		unix.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	file, theirs := os.NewFile(uintptr(pair[0]), "socket"), os.NewFile(uintptr(pair[1]), "socket")
	defer file.Close()
	if ours, err = net.FileConn(file); err != nil {
		theirs.Close()
	}
	return ours, theirs, err
}

// executableIn returns the program that name means in one folder of a search path, or "".
func executableIn(path string) string {
	if info, err := os.Stat(path); err != nil || info.IsDir() || unix.Access(path, unix.X_OK) != nil {
		return ""
	}
	return path
}

func access(path string, mode uint32) error { return unix.Access(path, mode) }

func unlink(path string) error { return syscall.Unlink(path) }

func rename(from, to string) error { return syscall.Rename(from, to) } // os.Rename refuses to replace a folder

func umask(mask int) int { return syscall.Umask(mask) }

func describeKernel() kernel {
	var name unix.Utsname
	_ = unix.Uname(&name) // it fails only for a bad address
	text := unix.ByteSliceToString
	return kernel{Release: text(name.Release[:]), Version: text(name.Version[:]), Machine: text(name.Machine[:])}
}

func cpuUsage() (processorTime, error) {
	var usage unix.Rusage
	err := unix.Getrusage(unix.RUSAGE_SELF, &usage)
	return processorTime{User: usage.Utime.Nano() / 1e3, System: usage.Stime.Nano() / 1e3}, err
}

func openFlags() map[string]int {
	return map[string]int{"O_NOFOLLOW": unix.O_NOFOLLOW, "O_NONBLOCK": unix.O_NONBLOCK, "O_DIRECTORY": unix.O_DIRECTORY}
}

func statPath(path string, follow bool) (fileStat, error) {
	var raw unix.Stat_t
	stat := unix.Lstat
	if follow {
		stat = unix.Stat
	}
	err := stat(path, &raw)
	return newFileStat(&raw), err
}

func statFile(file *os.File) (fileStat, error) {
	var raw unix.Stat_t
	conn, err := file.SyscallConn()
	if err != nil {
		return fileStat{}, err
	}
	if closed := conn.Control(func(fd uintptr) { err = unix.Fstat(int(fd), &raw) }); closed != nil {
		return fileStat{}, closed
	}
	return newFileStat(&raw), err
}

func newFileStat(raw *unix.Stat_t) fileStat {
	milliseconds := func(t unix.Timespec) float64 { return float64(t.Sec)*1e3 + float64(t.Nsec)/1e6 }
	return fileStat{
		Dev: float64(raw.Dev), Ino: float64(raw.Ino), Mode: float64(raw.Mode), Nlink: float64(raw.Nlink),
		UID: raw.Uid, GID: raw.Gid, Size: raw.Size, Blksize: float64(raw.Blksize), Blocks: raw.Blocks,
		Atime: milliseconds(raw.Atim), Mtime: milliseconds(raw.Mtim), Ctime: milliseconds(raw.Ctim),
	}
}
