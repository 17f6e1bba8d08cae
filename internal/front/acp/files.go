package acp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/tools"
)

// maxBuffer is the largest file that goes through the editor. As JSON it still fits a message.
const maxBuffer = 4 << 20

// useEditorFiles is the extension that gives read, edit and write the editor's buffers.
// The sandbox and the remote tools load later, and put their own files in place of these.
func (t *thread) useEditorFiles(_ context.Context, api *harness.API) error {
	offered := t.server.client.Load().Fs
	if !offered.ReadTextFile && !offered.WriteTextFile {
		return nil
	}
	onDisk := api.Session().Tools()
	api.ConfigureTools(func(options *tools.Options) { options.Files = editorFiles{thread: t, offered: offered} })
	for _, tool := range onDisk {
		// These two would have the editor open every file of the project.
		if slices.Contains([]string{"grep", "find"}, tool.Name) {
			api.For(tool.Source).RegisterTool(tool)
		}
	}
	return nil
}

// editorFiles takes the project's text files from the editor, and all others from the disk.
// The editor's refusal stands: it may be the user's, so the disk is no way around it.
type editorFiles struct {
	tools.LocalFiles
	thread  *thread
	offered sdk.FileSystemCapabilities
}

func (f editorFiles) Open(ctx context.Context, path string) (io.ReadCloser, error) {
	name, isBuffer := f.buffer(ctx, path)
	if !isBuffer || !f.offered.ReadTextFile {
		return f.LocalFiles.Open(ctx, path)
	}
	file, err := f.thread.server.conn.ReadTextFile(ctx, sdk.ReadTextFileRequest{SessionId: f.thread.id, Path: name})
	if err == nil {
		return io.NopCloser(strings.NewReader(file.Content)), nil
	}
	if _, missing := os.Stat(path); missing != nil && ctx.Err() == nil {
		return nil, missing // Editors differ in how they say that there is no such file.
	}
	return nil, refusal(ctx, err)
}

func (f editorFiles) WriteFile(ctx context.Context, path string, data []byte) error {
	name, isBuffer := f.buffer(ctx, path)
	if !isBuffer || !f.offered.WriteTextFile || !isText(data) {
		return f.LocalFiles.WriteFile(ctx, path, data)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil { // The protocol promises only to make the file.
		return err
	}
	_, err := f.thread.server.conn.WriteTextFile(ctx, sdk.WriteTextFileRequest{SessionId: f.thread.id, Path: name, Content: string(data)})
	return refusal(ctx, err)
}

// buffer returns the editor's name for a file, and whether the file is the editor's to handle.
// It is if it lies in the project, and JSON can carry it unharmed or it is not on the disk yet.
func (f editorFiles) buffer(ctx context.Context, path string) (name string, isBuffer bool) {
	name, inside := f.thread.folder.forEditor(path)
	if !inside {
		return "", false
	}
	file, err := f.LocalFiles.Open(ctx, path)
	if err != nil {
		return name, errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBuffer+1))
	return name, err == nil && len(data) <= maxBuffer && isText(data)
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// refusal words an editor's error for the model.
func refusal(ctx context.Context, err error) error {
	if ctx.Err() != nil && err != nil {
		return ctx.Err()
	}
	if answer, ok := errors.AsType[*sdk.RequestError](err); ok {
		return fmt.Errorf("the editor refused: %s", strings.TrimSpace(answer.Message+" "+string(answer.Data)))
	}
	return err
}
