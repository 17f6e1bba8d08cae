package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/tau/tau/internal/base/atomicfile"
)

// Files is the file system that the tools work on. Paths are absolute, and
// links are followed. The error for what is missing matches [fs.ErrNotExist].
//
// read needs only Open. edit needs Open and WriteFile. write needs WriteFile,
// and does without the others if they return [errors.ErrUnsupported].
type Files interface {
	// Open opens a regular file. It fails for anything else, without blocking.
	Open(ctx context.Context, path string) (io.ReadCloser, error)
	// WriteFile creates a file and its folders, or replaces its content. If it
	// fails, the old content should remain.
	WriteFile(ctx context.Context, path string, data []byte) error
	Stat(ctx context.Context, path string) (fs.FileInfo, error)
	// ReadDir returns a folder's entries, sorted by name. The tools do not call their Info method.
	ReadDir(ctx context.Context, path string) ([]fs.DirEntry, error)
}

// LocalFiles is this machine's file system.
type LocalFiles struct{}

// Open implements [Files].
func (LocalFiles) Open(_ context.Context, path string) (io.ReadCloser, error) {
	// Opening a pipe blocks, and opening a device can do anything.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, &fs.PathError{Op: "open", Path: path, Err: syscall.EISDIR}
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	}
	return os.Open(path)
}

// WriteFile implements [Files]. An existing file keeps its links, owner and mode.
func (LocalFiles) WriteFile(_ context.Context, path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o666)
}

// Stat implements [Files].
func (LocalFiles) Stat(_ context.Context, path string) (fs.FileInfo, error) { return os.Stat(path) }

// ReadDir implements [Files].
func (LocalFiles) ReadDir(_ context.Context, path string) ([]fs.DirEntry, error) {
	return os.ReadDir(path)
}

// open opens a file whose reads fail once ctx ends.
func (s *Set) open(ctx context.Context, path string) (io.ReadCloser, error) {
	file, err := s.opts.Files.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return abortable{ctx, file}, nil
}

type abortable struct {
	ctx context.Context
	io.ReadCloser
}

func (a abortable) Read(p []byte) (int, error) {
	if err := a.ctx.Err(); err != nil {
		return 0, err
	}
	return a.ReadCloser.Read(p)
}

// readFile returns the content of a file of at most limit bytes.
func (s *Set) readFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("it is over the limit of %d MB", limit>>20)
	var data bytes.Buffer
	if info, err := s.opts.Files.Stat(ctx, path); err == nil {
		if info.Size() > limit {
			return nil, tooLarge
		}
		data.Grow(int(max(info.Size(), 0)) + bytes.MinRead)
	}
	file, err := s.open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := data.ReadFrom(io.LimitReader(file, limit+1))
	if size > limit {
		return nil, tooLarge
	}
	return data.Bytes(), err
}

// walkable lets package walk use a Set's files.
type walkable struct {
	ctx context.Context
	set *Set
}

func (w walkable) ReadDir(path string) ([]fs.DirEntry, error) {
	return w.set.opts.Files.ReadDir(w.ctx, path)
}

func (w walkable) ReadFile(path string) ([]byte, error) {
	const maxIgnoreFile = 8 << 20
	return w.set.readFile(w.ctx, path, maxIgnoreFile)
}

// failure words an error with the path as the model gave it.
func failure(verb, path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if strings.HasPrefix(path, "@") && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot %s %s: %w. If the @ only marks a mention, leave it out", verb, path, err)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
