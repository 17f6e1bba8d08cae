// Package system does the real work of the embedded runtime's Node modules and
// web globals, with Go's standard library. The TypeScript in ../ts gives it
// Node's shapes.
package system

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"os"
	"sync"
	"syscall"
	"time"
)

// Process is what a program sees of its surroundings. Each zero field stands
// for that of the calling process.
type Process struct {
	// Args is process.argv.
	Args []string
	// ExecPath is process.execPath.
	ExecPath string
	// Env is process.env, as "KEY=value".
	Env                   []string
	Stdin, Stdout, Stderr *os.File
}

// System holds what one program has open, by number.
type System struct {
	process Process
	started time.Time

	mu         sync.Mutex
	handles    map[int]any
	last       int
	transports map[route]*http.Transport
}

// New returns a System in which the standard streams are open as 0, 1 and 2.
func New(p Process) *System {
	if p.Args == nil {
		p.Args = os.Args
	}
	if p.Env == nil {
		p.Env = os.Environ()
	}
	if p.ExecPath == "" {
		p.ExecPath, _ = os.Executable()
	}
	handles := map[int]any{0: cmp.Or(p.Stdin, os.Stdin), 1: cmp.Or(p.Stdout, os.Stdout), 2: cmp.Or(p.Stderr, os.Stderr)}
	return &System{process: p, started: time.Now(), handles: handles, last: standardStreams - 1, transports: map[route]*http.Transport{}}
}

const standardStreams = 3

// Funcs returns the functions that the TypeScript calls, by name.
func (s *System) Funcs() map[string]any {
	funcs := map[string]any{
		"io.read":       s.read,
		"io.write":      s.write,
		"io.close":      s.close,
		"io.closeWrite": s.closeWrite,
	}
	for _, group := range []map[string]any{
		s.processFuncs(), s.fileFuncs(), s.watchFuncs(), s.childFuncs(), s.netFuncs(), s.fetchFuncs(),
		s.httpClientFuncs(), s.httpServerFuncs(), machineFuncs(), zlibFuncs(), textFuncs(), cryptoFuncs(), urlFuncs(), intlFuncs(),
	} {
		maps.Copy(funcs, group)
	}
	return funcs
}

// Close closes all that the program left open. As on Node, its child processes live on.
func (s *System) Close() {
	s.mu.Lock()
	open := maps.Clone(s.handles)
	s.mu.Unlock()
	for handle := range open {
		_ = s.close(handle) // nobody is left to tell
	}
}

func (s *System) add(resource any) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last++
	s.handles[s.last] = resource
	return s.last
}

// get returns the open resource with this number, if it is a T.
func get[T any](s *System, handle int) (T, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	resource, ok := s.handles[handle].(T)
	if !ok {
		return resource, syscall.EBADF
	}
	return resource, nil
}

func (s *System) close(handle int) error {
	resource, err := get[any](s, handle)
	if err != nil || handle < standardStreams {
		return err
	}
	s.mu.Lock()
	delete(s.handles, handle)
	s.mu.Unlock()
	if closer, ok := resource.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// closeWrite ends the sending half of a socket, and the whole of anything else.
func (s *System) closeWrite(handle int) error {
	if socket, err := get[interface{ CloseWrite() error }](s, handle); err == nil {
		return socket.CloseWrite()
	}
	return s.close(handle)
}

var chunks = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// read returns the next bytes of a stream, or nil at its end.
func (s *System) read(handle int) ([]byte, error) {
	reader, err := get[io.Reader](s, handle)
	if err != nil {
		return nil, err
	}
	chunk := chunks.Get().(*[64 << 10]byte)
	defer chunks.Put(chunk)
	n, err := io.ReadAtLeast(reader, chunk[:], 1)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	return append([]byte{}, chunk[:n]...), err
}

func (s *System) write(handle int, data []byte) (int, error) {
	writer, err := get[io.Writer](s, handle)
	if err != nil {
		return 0, err
	}
	return writer.Write(data)
}
