// Package export writes a session as a web page or as JSON Lines.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/session"
)

// HTMLFile writes [HTML] to path, or with "" to a file named after the session
// in the current directory. It returns the file's absolute path.
func HTMLFile(s *session.Session, path string) (string, error) {
	return toFile(cmp.Or(path, FileName(s, ".html")), isSession, func(w io.Writer) error { return HTML(w, s) })
}

// JSONLFile is like [HTMLFile], but writes the current branch as a session file.
func JSONLFile(s *session.Session, path string) (string, error) {
	return toFile(cmp.Or(path, FileName(s, ".jsonl")), session.InUse, s.WriteBranch)
}

// FileName returns the default name for an export with an extension.
func FileName(s *session.Session, extension string) string {
	return "tau-session-" + filepath.Base(s.Header().ID) + extension
}

func isSession(path string) bool {
	_, err := session.ReadHeader(path)
	return err == nil
}

// toFile leaves a file at path as it was if it is precious or the export fails.
func toFile(path string, precious func(path string) bool, write func(io.Writer) error) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && precious(path) {
		return "", fmt.Errorf("%s is a session: export to another file", path)
	}
	if err := replace(path, write); err != nil {
		return "", fmt.Errorf("export to %s: %w", path, err)
	}
	return path, nil
}

func replace(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		out, err := os.OpenFile(path, os.O_WRONLY, 0) // such as a pipe or /dev/stdout
		if err != nil {
			return err
		}
		return errors.Join(write(out), out.Close())
	}
	path = fspath.Real(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".tau-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if err := errors.Join(write(temp), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
