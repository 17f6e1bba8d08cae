package jsonfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/textfile"
)

// Update lets change edit a file while other processes, Pi's too, are locked
// out. It writes only if change succeeds and changed something. A new file gets
// the mode perm. The context ends the wait for the lock, and never the write.
func Update(ctx context.Context, path string, perm fs.FileMode, change func(*Doc) error) error {
	// Whoever may read the file may enter its folder.
	if err := os.MkdirAll(filepath.Dir(path), perm|(perm&0o444)>>2); err != nil {
		return err
	}
	unlock, err := lock(ctx, path)
	if err != nil {
		return err
	}
	defer unlock()

	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	doc, err := parseForUpdate(path, textfile.Decode(saved))
	if err != nil {
		return fmt.Errorf("%w (the file is left as it is)", err)
	}
	before := doc.root.Pack()
	if err := change(doc); err != nil {
		return err
	}
	after := doc.root.Pack()
	if bytes.Equal(before, after) {
		return nil
	}
	if bytes.Contains(saved, []byte("\r\n")) {
		after = bytes.ReplaceAll(after, []byte("\n"), []byte("\r\n"))
	}
	return atomicfile.Write(path, after, perm)
}

// parseForUpdate refuses text in which decoding replaced bytes: writing it would lose them.
func parseForUpdate(path, text string) (*Doc, error) {
	doc, err := Parse(path, text)
	if i := strings.IndexRune(text, utf8.RuneError); err == nil && i >= 0 {
		return nil, doc.notUnicode(i)
	}
	return doc, err
}
