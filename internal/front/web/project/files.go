// Package project reads a project's files and git state for the web
// interface, and nothing outside the project.
package project

import (
	"bufio"
	"cmp"
	"context"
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

// maxEntries is how many of a folder's entries are listed.
const maxEntries = 5000

// Project is a folder.
type Project struct {
	Dir string
	// Private is a folder that is never shown, even if it is inside Dir.
	Private string
}

// File is a folder's entries, a page of text, or neither.
type File struct {
	IsDir   bool
	Entries []fs.DirEntry // folders first
	Cut     bool          // the folder has more
	Page
	IsImage, Binary bool
	Size            int64
}

// Read describes a file or folder. Of a text it reads one page.
func (p Project) Read(ctx context.Context, name string, page int) (*File, error) {
	file, info, err := p.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.IsDir() {
		return readFolder(file)
	}
	content := bufio.NewReader(file)
	head, _ := content.Peek(content.Size()) // a shorter file gives all that it has
	f := &File{Size: info.Size(), IsImage: picture.Sniff(head) != "", Binary: strings.Contains(textfile.Decode(head), "\x00")}
	if !f.IsImage && !f.Binary {
		f.Page, err = readPage(ctx, content, page)
	}
	return f, err
}

// Open opens a file or folder, named with slashes from the project's top.
func (p Project) Open(name string) (*os.File, fs.FileInfo, error) {
	local, err := p.resolve(name)
	if err != nil {
		return nil, nil, err
	}
	// The root holds even if a link changes after it was resolved.
	root, err := os.OpenRoot(p.Dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	info, err := root.Stat(local)
	if err != nil {
		return nil, nil, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() { // opening a pipe would wait for a writer
		return nil, nil, fmt.Errorf("%s is neither a file nor a folder", name)
	}
	file, err := root.Open(local)
	return file, info, err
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
	if err != nil || !filepath.IsLocal(local) || p.privacy()(target) {
		return "", refusal
	}
	return local, nil
}

// privacy returns what tells whether a path is private. It compares files and not names, which
// links and case can disguise. The private folder's own files count wherever they really are.
func (p Project) privacy() (isPrivate func(path string) bool) {
	secrets, _ := fs.Glob(os.DirFS(p.Private), "*.json") // the pattern is well formed
	var private []fs.FileInfo
	for _, secret := range append(secrets, ".") {
		if info, err := os.Stat(filepath.Join(p.Private, secret)); err == nil {
			private = append(private, info)
		}
	}
	known := map[string]bool{} // Many paths share their folders.
	isPrivate = func(path string) bool {
		if _, ok := known[path]; !ok && path != filepath.Dir(path) {
			info, err := os.Stat(path)
			known[path] = isPrivate(filepath.Dir(path)) ||
				err == nil && slices.ContainsFunc(private, func(secret fs.FileInfo) bool { return os.SameFile(secret, info) })
		}
		return known[path]
	}
	return isPrivate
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
