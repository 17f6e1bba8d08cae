package headstart

import (
	"syscall"
	"unsafe"
)

func init() {
	if _, isSession := syscall.Getenv(Variable); isSession || !isTerminal(0) || !isTerminal(1) {
		return
	}
	if argv := interactiveArguments(); argv != nil {
		child, connection = start(argv)
	}
}

// interactiveArguments returns the command line if it is "tau", or that with an option that picks a stored session.
func interactiveArguments() []string {
	fd, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	var line [1024]byte
	n, _ := syscall.Read(fd, line[:])
	for i := range max(n, 0) {
		if line[i] != 0 {
			continue
		}
		switch rest := string(line[i+1 : n]); rest {
		case "":
			return []string{string(line[:i])}
		case "-c\x00", "--continue\x00", "-r\x00", "--resume\x00":
			return []string{string(line[:i]), rest[:len(rest)-1]}
		}
		break
	}
	return nil
}

// start returns zeros if it fails. Then main tries again, and can say why.
func start(argv []string) (pid, fd int) {
	var program [1024]byte
	n, err := syscall.Readlink("/proc/self/exe", program[:])
	if err != nil {
		return 0, 0
	}
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, 0
	}
	defer syscall.Close(pair[1])
	pid, err = syscall.ForkExec(string(program[:n]), argv, &syscall.ProcAttr{
		Env:   append(syscall.Environ(), Variable+"="+InTerminal),
		Files: []uintptr{0, 1, 2, uintptr(pair[1])},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		syscall.Close(pair[0])
		return 0, 0
	}
	return pid, pair[0]
}

func isTerminal(fd uintptr) bool {
	var settings syscall.Termios
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, fd, syscall.TCGETS, uintptr(unsafe.Pointer(&settings)))
	return errno == 0
}
