// Package export writes a session as a web page or as JSON Lines.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tau/tau/session"
)

// HTMLFile writes [HTML] to path, or with "" to a file named after the session
// in the current directory. It returns the file's absolute path.
func HTMLFile(s *session.Session, path string) (string, error) {
	return toFile(s, cmp.Or(path, FileName(s, ".html")), func(w io.Writer) error { return HTML(w, s) })
}

// JSONLFile is like [HTMLFile], but writes the current branch as a session file.
func JSONLFile(s *session.Session, path string) (string, error) {
	return toFile(s, cmp.Or(path, FileName(s, ".jsonl")), s.WriteBranch)
}

// FileName returns the default name for an export with an extension.
func FileName(s *session.Session, extension string) string {
	return "tau-session-" + filepath.Base(s.Header().ID) + extension
}

// toFile leaves a file at path as it was unless the export is complete.
func toFile(s *session.Session, path string, write func(io.Writer) error) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := checkTarget(s, path); err != nil {
		return "", err
	}
	if err := replace(path, write); err != nil {
		return "", fmt.Errorf("export to %s: %w", path, err)
	}
	return path, nil
}

// checkTarget keeps a slip of the hand from replacing the session by its own export.
func checkTarget(s *session.Session, path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	header, err := session.ReadHeader(path)
	if err != nil || header.ID != s.Header().ID {
		return nil
	}
	if s.Path() != "" && filepath.Ext(path) == ".jsonl" && !session.InUse(path) {
		return nil // an earlier export
	}
	return fmt.Errorf("%s is the session itself: export to another file", path)
}

func replace(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		out, err := os.OpenFile(path, os.O_WRONLY, 0) // such as a pipe or /dev/stdout
		if err != nil {
			return err
		}
		return errors.Join(write(out), out.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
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
