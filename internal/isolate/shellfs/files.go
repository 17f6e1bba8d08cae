package shellfs

import (
	"bufio"
	"cmp"
	"context"
	_ "embed" // for the shell functions
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tau/tau/internal/base/proc"
)

//go:embed files.sh
var functions string

const (
	// reuseTime is how long a shell serves reads. It spares a search a new one for each
	// file, and is short so that a sandbox's mounts cannot go stale.
	reuseTime = 2 * time.Second
	// maxDrain is how much of a file that was closed early is read anyway, to keep its shell.
	maxDrain = 1 << 20
)

// Files implements tools.Files. It is safe for concurrent use.
type Files struct {
	launch Launcher

	mu   sync.Mutex
	idle *lease
}

// A lease is a shell with the functions defined.
type lease struct {
	*Conn
	expires time.Time
}

// New returns the files that the launched shells see.
func New(launch Launcher) *Files { return &Files{launch: launch} }

// Close ends the shell that is kept for reuse.
func (f *Files) Close() {
	if l := f.swap(nil); l != nil {
		l.Close()
	}
}

func (f *Files) swap(next *lease) (previous *lease) {
	f.mu.Lock()
	defer f.mu.Unlock()
	previous, f.idle = f.idle, next
	return previous
}

func (f *Files) take(ctx context.Context) (*lease, error) {
	if l := f.swap(nil); l != nil {
		return l, nil
	}
	conn, err := Dial(ctx, f.launch)
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.Discard, conn.Ask(ctx, functions)); err != nil {
		conn.Close()
		return nil, err
	}
	l := &lease{conn, time.Now().Add(reuseTime)}
	time.AfterFunc(reuseTime, func() { f.expire(l) })
	return l, nil
}

func (f *Files) expire(l *lease) {
	f.mu.Lock()
	idle := f.idle == l
	if idle {
		f.idle = nil
	}
	f.mu.Unlock()
	if idle {
		l.Close()
	}
}

// give takes a shell back after a reply.
func (f *Files) give(l *lease, reply *Reply) {
	if !errors.Is(reply.err, io.EOF) {
		reply.stop()
		l.Close()
		return
	}
	if other := f.swap(l); other != nil {
		other.Close()
	}
	if time.Now().After(l.expires) {
		f.expire(l)
	}
}

// failure returns the error for a function's exit code and output.
func failure(op, path string, code int, output string) error {
	if code == 0 {
		return nil
	}
	known := map[int]error{
		10: syscall.ENOENT, 11: syscall.EACCES, 12: syscall.EISDIR, 13: errors.New("not a regular file"), 14: syscall.ENOTDIR,
	}[code]
	// A program's complaint ends in the cause. The rest names the program and a temporary file.
	complaint, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	if i := strings.LastIndex(complaint, ": "); i >= 0 {
		complaint = strings.ToLower(complaint[i+2:])
	}
	return &fs.PathError{Op: op, Path: path, Err: cmp.Or(known, errors.New(cmp.Or(complaint, "input/output error")))}
}

// call returns the script that runs one of the functions on a path.
func call(op, path string) (string, error) {
	if strings.ContainsRune(path, 0) {
		return "", &fs.PathError{Op: op, Path: path, Err: syscall.EINVAL}
	}
	return "tau_" + op + " " + proc.Quote(filepath.ToSlash(path)), nil
}

// A stream is the output of one of the functions. At its end it fails if the function did.
type stream struct {
	files    *Files
	lease    *lease
	reply    *Reply
	op, path string
}

func (f *Files) request(ctx context.Context, op, path string) (*stream, error) {
	script, err := call(op, path)
	if err != nil {
		return nil, err
	}
	l, err := f.take(ctx)
	if err != nil {
		return nil, err
	}
	return &stream{f, l, l.Ask(ctx, script), op, path}, nil
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.reply.Read(p)
	if errors.Is(err, io.EOF) {
		err = cmp.Or(failure(s.op, s.path, s.reply.Code, ""), err)
	}
	return n, err
}

func (s *stream) Close() error {
	if s.lease != nil {
		_, _ = io.CopyN(io.Discard, s.reply, maxDrain) // give sees how that went
		s.files.give(s.lease, s.reply)
		s.lease = nil
	}
	return nil
}

func (f *Files) output(ctx context.Context, op, path string) (string, error) {
	s, err := f.request(ctx, op, path)
	if err != nil {
		return "", err
	}
	defer s.Close()
	data, err := io.ReadAll(s)
	return string(data), err
}

// Open implements tools.Files.
func (f *Files) Open(ctx context.Context, path string) (io.ReadCloser, error) {
	s, err := f.request(ctx, "open", path)
	if err != nil {
		return nil, err
	}
	content := bufio.NewReader(s)
	if _, err := content.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Join(err, s.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{content, s}, nil
}

// Stat implements tools.Files. Its times are whole seconds, and its modes have only the type.
func (f *Files) Stat(ctx context.Context, path string) (fs.FileInfo, error) {
	output, err := f.output(ctx, "stat", path)
	if err != nil {
		return nil, err
	}
	file := info{name: filepath.Base(path)}
	if _, err := fmt.Sscanf(output, "%c %d %d", &file.kind, &file.size, &file.seconds); err != nil {
		return nil, fmt.Errorf("stat printed %q: %w", output, err)
	}
	return file, nil
}

// ReadDir implements tools.Files.
func (f *Files) ReadDir(ctx context.Context, path string) ([]fs.DirEntry, error) {
	output, err := f.output(ctx, "list", path)
	if err != nil {
		return nil, err
	}
	var entries []fs.DirEntry
	for record := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == 0 }) {
		entries = append(entries, fs.FileInfoToDirEntry(info{kind: rune(record[0]), name: record[1:]}))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// tempName is the same each time that this machine writes a file, so that a
// write removes what a killed one left. The tools let only one write it at a time.
func tempName(path string) string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(host+":"+path)))
}

// WriteFile implements tools.Files. The data is the rest of a new shell's input.
func (f *Files) WriteFile(ctx context.Context, path string, data []byte) error {
	script, err := call("write", path)
	if err != nil {
		return err
	}
	conn, err := Dial(ctx, f.launch)
	if err != nil {
		return err
	}
	defer conn.Close()
	// A shell reads ahead, so the data must wait until it has the whole script.
	script = fmt.Sprintf("%s\n%s; %s %d %s", functions, conn.pause(), script, len(data), tempName(path))
	if _, err := io.Copy(io.Discard, conn.Ask(ctx, script+"; code=$?; cat >/dev/null; (exit $code)")); err != nil {
		return err
	}
	reply := conn.nextReply(ctx)
	go func() {
		_, _ = conn.input.Write(data) // the function checks the size
		conn.EndInput()
	}()
	output, err := io.ReadAll(reply)
	return cmp.Or(err, failure("write", path, reply.Code, string(output)))
}

// info describes a file.
type info struct {
	name          string
	kind          rune
	size, seconds int64
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) ModTime() time.Time { return time.Unix(i.seconds, 0) }
func (i info) IsDir() bool        { return i.kind == 'd' }
func (i info) Sys() any           { return nil }

func (i info) Mode() fs.FileMode {
	switch i.kind {
	case 'f':
		return 0
	case 'd':
		return fs.ModeDir
	case 'l':
		return fs.ModeSymlink
	}
	return fs.ModeIrregular
}
