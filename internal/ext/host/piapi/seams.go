package piapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/tools"
)

// Shell returns the shell that a JavaScript object's "exec" method stands for.
func Shell(conn *protocol.Conn, object string) tools.Shell { return foreignShell{conn, object} }

type foreignShell struct {
	conn   *protocol.Conn
	object string
}

func (s foreignShell) Exec(ctx context.Context, command tools.Command) (int, error) {
	var mu sync.Mutex
	out := command.Output
	output, remove := s.conn.Expose(protocol.Object{"write": protocol.Action(func(_ context.Context, data []byte) error { // protocol: <output>
		mu.Lock()
		defer mu.Unlock()
		_, err := out.Write(data)
		return err
	})})
	defer func() {
		remove()
		mu.Lock()
		defer mu.Unlock()
		out = io.Discard // a write may have been dispatched already
	}()
	var code *int
	params := map[string]any{"script": command.Script, "dir": command.Dir, "env": command.Env, "output": output}
	if deadline, limited := ctx.Deadline(); limited {
		params["timeout"] = math.Ceil(time.Until(deadline).Seconds())
	}
	if err := s.conn.Call(ctx, s.object+".exec", params, &code); err != nil {
		return 0, err
	}
	if code == nil {
		return killedCode, nil
	}
	return *code, nil
}

// foreignFiles is the file system of an extension's operations; see ../ts/pi-coding-agent/files.ts.
type foreignFiles struct {
	conn   *protocol.Conn
	object string
}

// operate returns the answer of an operation that the extension may not have.
func operate[T any](ctx context.Context, f foreignFiles, method, path string) (T, error) {
	var answer *T
	err := f.conn.Call(ctx, f.object+"."+method, path, &answer)
	switch {
	case err != nil && strings.Contains(err.Error(), "ENOENT"):
		err = &fs.PathError{Op: method, Path: path, Err: fs.ErrNotExist}
	case err == nil && answer == nil:
		err = errors.ErrUnsupported
	case err == nil:
		return *answer, nil
	}
	var none T
	return none, err
}

func (f foreignFiles) Open(ctx context.Context, path string) (io.ReadCloser, error) {
	data, err := operate[[]byte](ctx, f, "read", path)
	return io.NopCloser(bytes.NewReader(data)), err
}

func (f foreignFiles) WriteFile(ctx context.Context, path string, data []byte) error {
	return f.conn.Call(ctx, f.object+".write", map[string]any{"path": path, "dir": filepath.Dir(path), "data": data}, nil)
}

func (f foreignFiles) Stat(ctx context.Context, path string) (fs.FileInfo, error) {
	kind, err := operate[string](ctx, f, "kind", path)
	if kind == "missing" {
		err = &fs.PathError{Op: "stat", Path: path, Err: fs.ErrNotExist}
	}
	return foreignInfo{filepath.Base(path), kind == "directory"}, err
}

func (f foreignFiles) ReadDir(ctx context.Context, path string) ([]fs.DirEntry, error) {
	names, err := operate[[]string](ctx, f, "list", path)
	slices.Sort(names)
	var entries []fs.DirEntry
	for _, name := range names {
		if info, err := f.Stat(ctx, filepath.Join(path, name)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	return entries, err
}

// foreignInfo is all that operations tell of a file.
type foreignInfo struct {
	name string
	dir  bool
}

func (i foreignInfo) Name() string     { return i.name }
func (i foreignInfo) IsDir() bool      { return i.dir }
func (foreignInfo) Size() int64        { return 0 }
func (foreignInfo) ModTime() time.Time { return time.Time{} }
func (foreignInfo) Sys() any           { return nil }

func (i foreignInfo) Mode() fs.FileMode {
	if i.dir {
		return fs.ModeDir
	}
	return 0
}
