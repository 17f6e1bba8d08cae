package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/scratch"
)

// Changes calls visit with each uncommitted change below the project's folder, staged or not, new
// files included. With names it looks only at those files. It writes nothing to the repository.
func (p Project) Changes(ctx context.Context, window Window, names []string, visit func(Change)) error {
	temp, err := scratch.Mkdir("changes")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	g := git{dir: p.Dir, index: filepath.Join(temp, "index")}
	unreadable, err := g.indexWithNewFiles(ctx, names)
	if err != nil {
		return err
	}
	base, err := g.output(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil { // before the first commit
		base, _ = g.output(ctx, "hash-object", "-t", "tree", "--stdin") // the diff fails without it
	}
	isPrivate := p.privacy()
	show := func(change Change) {
		if !isPrivate(filepath.Join(p.Dir, change.Path)) && !isPrivate(filepath.Join(p.Dir, change.OldPath)) {
			visit(change)
		}
	}
	args := []string{
		"diff", "--relative", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/", "--no-color", "--no-ext-diff", "--no-textconv",
		"--submodule=short", base, "--",
	}
	err = g.run(ctx, nil, append(args, names...), func(diff io.Reader) {
		for change := range ReadPatch(diff, window) {
			show(change)
		}
	})
	for _, name := range unreadable {
		show(Change{Path: name, State: "added", Binary: true})
	}
	return err
}

// indexWithNewFiles makes g's index a copy of the user's that also names the untracked files.
// Git then counts their lines, and sees a file that was moved without it as renamed.
// It returns the untracked names that git could not read, such as inner repositories.
func (g git) indexWithNewFiles(ctx context.Context, only []string) (unreadable []string, err error) {
	own := git{dir: g.dir}
	index, err := own.output(ctx, "rev-parse", "--git-path", "index")
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(index) {
		index = g.dir + string(filepath.Separator) + index // not cleaned, since the folder may be a link
	}
	prefix, err1 := own.output(ctx, "rev-parse", "--show-prefix")
	empty, err2 := own.output(ctx, "hash-object", "--stdin")
	untracked, err3 := own.output(ctx, slices.Concat([]string{"ls-files", "--others", "--exclude-standard", "-z", "--"}, only)...)
	if err := errors.Join(err1, err2, err3, copyIndex(index, g.index)); err != nil {
		return nil, err
	}
	var entries strings.Builder
	for name := range strings.FieldsFuncSeq(untracked, func(r rune) bool { return r == 0 }) {
		if isReadable(filepath.Join(g.dir, name)) {
			fmt.Fprintf(&entries, "100644 %s\t%s%s\x00", empty, prefix, name)
		} else {
			unreadable = append(unreadable, name)
		}
	}
	return unreadable, g.run(ctx, strings.NewReader(entries.String()), []string{"update-index", "-z", "--index-info"}, func(io.Reader) {})
}

func isReadable(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && info.Mode()&fs.ModeSymlink != 0
	}
	file, err := os.Open(path)
	return err == nil && file.Close() == nil
}

// copyIndex keeps the file's time, by which git knows the files that may have changed as it was written.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // nothing was ever added
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	return errors.Join(err, os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
