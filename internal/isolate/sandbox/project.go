package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/walk"
	"github.com/tau/tau/internal/workspace/config"
)

// protectProject makes read-only what Tau or git would later run outside the
// sandbox: .pi folders, and the hooks and configuration of repositories.
func (p *policy) protectProject(ctx context.Context) error {
	if err := errors.Join(p.reserve(filepath.Join(p.project, ".pi")), p.protectGit(), p.protectFolder(p.project)); err != nil {
		return err
	}
	for _, path := range append(includedConfigs(ctx, p.repository.top), configuredHooks(ctx, p.repository.top)) {
		if within(path, p.project) && path != p.project || within(path, p.repository.commonDir) && path != p.repository.commonDir {
			p.pinFoldersOf(path)
			p.forbid(path)
		}
	}
	for dir := p.project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{"go.mod", "Cargo.toml"} {
			if exists(filepath.Join(dir, name)) {
				p.noteManifest(name)
			}
		}
	}
	return walk.Walk(ctx, walk.OS{}, p.project, func(path string, entry fs.DirEntry) error {
		if !entry.IsDir() {
			p.noteManifest(entry.Name())
			return nil
		}
		if entry.Name() == ".pi" {
			return fs.SkipDir
		}
		return p.protectFolder(filepath.Join(p.project, path))
	})
}

// noteManifest notes which program builds the project, if a file's name tells.
func (p *policy) noteManifest(name string) {
	switch name {
	case "go.mod":
		p.builders["go"] = true
	case "Cargo.toml":
		p.builders["cargo"] = true
	}
}

// protectGit opens the project's repository for commits, wherever it is.
//
// The rules for .git are made even if there is none. They apply from the end of the
// command that makes one, when [policy.watch] has checked its hooks and config.
func (p *policy) protectGit() error {
	git := filepath.Join(p.project, ".git")
	p.fixed, p.forbidden = append(p.fixed, git), append(p.forbidden, git)
	var err error
	if info, missing := os.Lstat(git); missing != nil || info.IsDir() && !exists(filepath.Join(git, "HEAD")) {
		err = p.protectRepository(git)
	}
	if common := p.repository.commonDir; common != git {
		err = errors.Join(err, p.protectRepository(common))
		p.pinFoldersOf(common)
	}
	return err
}

// protectWritable protects the repositories that the user has opened, such as that of a linked work tree.
func (p *policy) protectWritable(paths []string) (err error) {
	for _, path := range paths {
		if path = fspath.Real(config.ResolvePath(p.project, path)); filepath.Base(path) == ".git" {
			path = filepath.Dir(path)
		}
		err = errors.Join(err, p.protectFolder(path))
	}
	return err
}

// pinFoldersOf keeps a path in the project from being moved or replaced together with a folder above it.
func (p *policy) pinFoldersOf(path string) {
	for dir := filepath.Dir(fspath.Real(path)); within(dir, p.project) && dir != p.project; dir = filepath.Dir(dir) {
		p.pinned = append(p.pinned, dir)
	}
}

func (p *policy) protectFolder(dir string) error {
	if pi := filepath.Join(dir, ".pi"); dir == p.project || exists(pi) {
		p.fix(pi)
	}
	git := filepath.Join(dir, ".git")
	if info, err := os.Lstat(git); err == nil && info.IsDir() && exists(filepath.Join(git, "HEAD")) {
		return p.protectRepository(git)
	} else if err == nil && (!info.IsDir() || dir != p.project) {
		p.fix(git) // such as a file that says where the repository is
	}
	return nil
}

// protectRepository leaves enough of a git folder writable to commit.
func (p *policy) protectRepository(git string) error {
	// With a rule of its own, a folder cannot be moved aside for another.
	p.add(writable, git)
	if exists(filepath.Join(git, "config")) {
		if err := p.reserve(filepath.Join(git, "hooks")); err != nil {
			return err
		}
	}
	// commondir and config.worktree say where else git finds its configuration.
	for _, name := range []string{"hooks", "config", "commondir", "config.worktree"} {
		p.forbid(filepath.Join(git, name))
	}
	return errors.Join(p.protectInner(filepath.Join(git, "modules")), p.protectInner(filepath.Join(git, "worktrees")))
}

// protectInner protects the git folders of submodules or work trees under dir.
func (p *policy) protectInner(dir string) error {
	if exists(filepath.Join(dir, "HEAD")) {
		return p.protectRepository(dir)
	}
	entries, _ := os.ReadDir(dir)
	if len(entries) > 0 {
		p.add(writable, dir)
	}
	var err error
	for _, entry := range entries {
		if entry.IsDir() {
			err = errors.Join(err, p.protectInner(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// forbid fixes a path that may not exist.
func (p *policy) forbid(path string) {
	p.fix(path)
	p.forbidden = append(p.forbidden, path)
}

// fix makes a path read-only, and what links near its top lead to, as from a hook to a script.
func (p *policy) fix(path string) {
	p.fixed = append(p.fixed, path)
	p.add(readable, path)
	for _, pattern := range []string{"*", "*/*"} {
		names, _ := fs.Glob(os.DirFS(path), pattern)
		for _, name := range names {
			if target := fspath.Real(filepath.Join(path, name)); !within(target, path) && within(target, p.project) {
				p.add(readable, target)
			}
		}
	}
}

// configuredHooks returns the folder that core.hooksPath names, or "".
func configuredHooks(ctx context.Context, project string) string {
	out, err := exec.CommandContext(ctx, "git", "-C", project, "config", "--type=path", "core.hooksPath").Output()
	if path := strings.TrimSpace(string(out)); err != nil || filepath.IsAbs(path) {
		return path
	}
	// Husky's hooks are in .husky/_, and run the scripts beside that folder.
	return filepath.Join(project, strings.TrimSuffix(strings.TrimSpace(string(out)), "/_"))
}

// includedConfigs returns the files that git's config includes, such as a team's .gitconfig in the project. They need not exist.
func includedConfigs(ctx context.Context, top string) (paths []string) {
	out, _ := exec.CommandContext(ctx, "git", "-C", top, "config", "-z", "--show-origin", "--type=path", "--get-regexp", `^include(if\..*)?\.path$`).Output()
	for pair := range slices.Chunk(strings.Split(string(out), "\x00"), 2) {
		if origin, isFile := strings.CutPrefix(pair[0], "file:"); isFile && len(pair) == 2 {
			_, path, _ := strings.Cut(pair[1], "\n")
			paths = append(paths, config.ResolvePath(filepath.Dir(config.ResolvePath(top, origin)), path))
		}
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

// A placeholder is an empty folder for a rule to apply to, so that nothing
// can be made in its place. Removing it would lift the mounts of other
// sandboxes, so each holds a shared lock on it and the last one removes it.
type placeholder struct{ lock *flock.Flock }

func (p *policy) reserve(dir string) error {
	if info, err := os.Lstat(dir); err == nil && (!info.IsDir() || !isEmpty(dir)) {
		return nil
	}
	for {
		if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			// Where Tau may make nothing, neither may the sandbox.
			if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
				return nil
			}
			return err
		}
		lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
		if err := lock.RLock(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// The last holder may have removed it in the meantime.
		held, _ := lock.Stat()
		if now, err := os.Stat(dir); err == nil && os.SameFile(held, now) {
			p.placeholders = append(p.placeholders, placeholder{lock})
			return nil
		}
		lock.Close()
	}
}

func (p *policy) isPlaceholder(path string) bool {
	return slices.ContainsFunc(p.placeholders, func(held placeholder) bool { return held.lock.Path() == path }) && isEmpty(path)
}

func (p placeholder) release() {
	if alone, _ := p.lock.TryLock(); alone {
		os.Remove(p.lock.Path()) // fails if the user has put something there
	}
	p.lock.Close()
}
