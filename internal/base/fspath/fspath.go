// Package fspath answers small questions about paths on this machine.
package fspath

import (
	"os"
	"path/filepath"
)

// Real resolves the links in a path. It returns one that does not exist as it is.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Exists reports whether a path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsDir reports whether a path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Below returns an absolute path relative to dir, if it lies in dir. It follows no link.
func Below(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsAbs(path) && filepath.IsLocal(relative)
}

// WithTilde writes the home folder in a path as ~.
func WithTilde(path string) string {
	home, _ := os.UserHomeDir() // Without a home folder, nothing is below it.
	if relative, ok := Below(home, path); ok {
		return filepath.Join("~", relative)
	}
	return path
}
