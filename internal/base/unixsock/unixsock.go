// Package unixsock listens on and connects to Unix sockets, also where the path is too long for an address.
package unixsock

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

// maxAddress is the longest path of a socket on macOS. Linux allows a few bytes more.
const maxAddress = 103

// Listen makes a socket. The caller removes its file, since the listener's address may not be its path.
func Listen(path string) (*net.UnixListener, error) {
	listener, err := withAddress(path, func(address *net.UnixAddr) (*net.UnixListener, error) { return net.ListenUnix("unix", address) })
	if err == nil {
		listener.SetUnlinkOnClose(false)
	}
	return listener, err
}

// Dial connects to a socket. It does not wait, not even for a listener that has stopped accepting.
func Dial(path string) (*net.UnixConn, error) {
	return withAddress(path, func(address *net.UnixAddr) (*net.UnixConn, error) { return net.DialUnix("unix", nil, address) })
}

// withAddress calls use with an address for a socket. Linux can reach one with too long a path through its open folder.
func withAddress[T any](path string, use func(*net.UnixAddr) (T, error)) (T, error) {
	if len(path) > maxAddress && runtime.GOOS == "linux" {
		if dir, err := os.Open(filepath.Dir(path)); err == nil {
			defer dir.Close()
			path = fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(path))
		}
	}
	return use(&net.UnixAddr{Net: "unix", Name: path})
}
