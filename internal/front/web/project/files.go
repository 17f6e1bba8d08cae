// Package project reads a project's files and git state for the web
// interface, and nothing outside the project.
package project

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/toolkit/picture"
)

// What a page shows at most.
const (
	maxFile    = 2 << 20
	maxEntries = 5000
)

// Project is a folder.
type Project struct {
	Dir string
	// Private is a folder that is never shown, even if it is inside Dir.
	Private string
}

// File is a folder's entries, a text, an image, or none of them for what cannot be shown.
type File struct {
	IsDir     bool
	Entries   []fs.DirEntry // folders first
	Text      string
	Image     []byte
	ImageType string
	Binary    bool
	Size      int64
	Cut       bool // there is more than Text or Entries hold
}

// Open reads a file or folder, named with slashes from the project's top.
func (p Project) Open(name string) (*File, error) {
	local, err := p.resolve(name)
	if err != nil {
		return nil, err
	}
	// The root holds even if a link changes after it was resolved.
	root, err := os.OpenRoot(p.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(local)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return &File{Binary: true}, nil // opening a pipe would wait for a writer
	}
	file, err := root.Open(local)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.IsDir() {
		return readFolder(file)
	}
	return readFile(file, info.Size())
}

// resolve follows the links in name, and returns where it leads within the project.
func (p Project) resolve(name string) (string, error) {
	refusal := fmt.Errorf("%s is outside the project, or private: %w", name, fs.ErrPermission)
	if name != "" && !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", refusal
	}
	top, err := filepath.EvalSymlinks(p.Dir)
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(top, filepath.FromSlash(name)))
	if err != nil {
		return "", err
	}
	local, err := filepath.Rel(top, target)
	if err != nil || !filepath.IsLocal(local) || p.isPrivate(target) {
		return "", refusal
	}
	return local, nil
}

// isPrivate compares files and not names, which links and case can disguise.
// The private folder's own files count wherever they really are.
func (p Project) isPrivate(path string) bool {
	secrets, _ := fs.Glob(os.DirFS(p.Private), "*.json") // the pattern is well formed
	var private []fs.FileInfo
	for _, secret := range append(secrets, ".") {
		if info, err := os.Stat(filepath.Join(p.Private, secret)); err == nil {
			private = append(private, info)
		}
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		info, err := os.Stat(path)
		if err == nil && slices.ContainsFunc(private, func(secret fs.FileInfo) bool { return os.SameFile(secret, info) }) {
			return true
		}
	}
	return false
}

func readFolder(folder *os.File) (*File, error) {
	entries, err := folder.ReadDir(maxEntries)
	if err != nil && err != io.EOF {
		return nil, err
	}
	cut := len(entries) == maxEntries
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" })
	slices.SortFunc(entries, func(a, b fs.DirEntry) int {
		return cmp.Or(cmp.Compare(b.Type()&fs.ModeDir, a.Type()&fs.ModeDir), cmp.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name())))
	})
	return &File{IsDir: true, Entries: entries, Cut: cut}, nil
}

func readFile(file io.Reader, size int64) (*File, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxFile))
	if err != nil {
		return nil, err
	}
	f := &File{Size: size, Cut: size > maxFile}
	if f.ImageType = picture.Sniff(data); f.ImageType != "" && !f.Cut {
		f.Image = data
	} else if text := textfile.Decode(data); strings.Contains(text, "\x00") {
		f.Binary = true
	} else {
		f.Text = text
	}
	return f, nil
}
