package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/workspace/config"
)

// access is what may be done with a path and all below it. What no rule covers is readable.
type access int

const (
	readable access = iota
	writable
	hidden
)

// A rule is about an existing path without links in it.
type rule struct {
	path   string
	access access
	isDir  bool
	// vacant marks a placeholder in the work tree.
	vacant bool
	// sockets leaves the sockets in a folder in reach.
	sockets bool
	// unlessInGit lifts the rule while git has the same content.
	unlessInGit bool
}

// A policy is the rules for a project. It names paths that may not exist yet.
type policy struct {
	project, home string
	repository    repository
	// builders holds the programs that the project has a manifest for.
	builders map[string]bool
	wanted   []rule // later ones override earlier ones for the same path
	// fixed lists paths in the project that must stay what they are.
	fixed []string
	// forbidden lists files that a tool must not make. A mount can only protect what is there.
	forbidden    []string
	placeholders []placeholder
	// pinned lists folders that cannot be renamed. Their access stays what it is.
	pinned []string
}

func newPolicy(ctx context.Context, c Config) (*policy, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Concat(c.Writable, c.Readable, c.Hidden) {
		if strings.Contains(path, "*") {
			return nil, fmt.Errorf("tau.sandbox takes paths, so the pattern %s would have no effect", path)
		}
	}
	p := &policy{project: fspath.Real(c.Dir), home: home, builders: map[string]bool{}}
	if within(fspath.Real(home), p.project) {
		return nil, fmt.Errorf("%s holds your home folder, whose start-up files would be writable; start Tau in a project", c.Dir)
	}
	p.repository = findRepository(ctx, p.project, fspath.Real(home))
	p.add(readable, home, p.repository.top)
	p.add(writable, p.project)
	for _, path := range credentialPaths(home) {
		p.add(hidden, path)
	}
	p.hideAgentDir(c.AgentDir)
	p.hideAgentDir(filepath.Join(home, ".pi", "agent"))
	if i := slices.IndexFunc(p.wanted, func(r rule) bool { return r.access == hidden && within(p.project, fspath.Real(r.path)) }); i >= 0 {
		return nil, fmt.Errorf("the project is inside %s, which the sandbox hides", p.wanted[i].path)
	}
	p.add(hidden, scratch.Places()...)
	p.wanted = append(p.wanted, rule{path: filepath.Join(config.ProjectDir(p.project), "mcp.json"), access: hidden, unlessInGit: true})
	for _, path := range slices.Concat(c.Code, c.Readable, c.Hidden) {
		p.pinFoldersOf(config.ResolvePath(p.project, path))
	}
	p.add(readable, c.Code...)
	if err := errors.Join(p.makeWritable(c.Writable), p.protectProject(ctx), p.protectWritable(c.Writable)); err != nil {
		p.close()
		return nil, err
	}
	p.add(readable, c.Readable...)
	p.add(writable, c.Writable...)
	p.add(hidden, c.Hidden...)
	for _, path := range c.Hidden { // From a worktree, the main checkout's files can be read too.
		p.add(hidden, config.ResolvePath(config.MainCheckout(p.project), path))
	}
	return p, nil
}

// makeWritable makes the folders that the user has opened and that do not exist yet, since a rule needs something to apply to.
func (p *policy) makeWritable(paths []string) error {
	for _, path := range paths {
		if path = config.ResolvePath(p.project, path); !exists(path) && !within(path, p.project) {
			if err := os.MkdirAll(path, 0o700); err != nil {
				return fmt.Errorf("tau.sandbox.writable names a folder that cannot be made: %w", err)
			}
		}
	}
	return nil
}

// isOpen reports whether the last rule about a path, or a folder above it, makes it writable.
func (p *policy) isOpen(path string) bool {
	var nearest rule
	for _, r := range p.wanted {
		if within(path, r.path) && len(r.path) >= len(nearest.path) {
			nearest = r
		}
	}
	return nearest.access == writable
}

func (p *policy) add(access access, paths ...string) {
	for _, path := range paths {
		p.wanted = append(p.wanted, rule{path: config.ResolvePath(p.project, path), access: access})
	}
}

// hideAgentDir hides credentials, settings and sessions, but not the skills and packages that a model may have to read.
func (p *policy) hideAgentDir(dir string) {
	p.add(hidden, dir)
	for _, name := range []string{"skills", "prompts", "themes", "extensions", "npm", "git", "bin"} {
		p.add(readable, filepath.Join(dir, name))
	}
	// These may be links into a folder of dotfiles.
	for _, name := range secretFiles() {
		if path := fspath.Real(filepath.Join(dir, name)); !within(path, fspath.Real(dir)) {
			p.add(hidden, path)
		}
	}
}

// rules returns those that apply now, each after the rules for the folders above it.
func (p *policy) rules() ([]rule, error) {
	for _, path := range p.fixed {
		if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
			return nil, fmt.Errorf("%s is a symbolic link, which cannot be protected from being replaced", path)
		}
	}
	byPath := map[string]rule{}
	for _, r := range slices.Concat(p.wanted, p.worktreeRules()) {
		if info, err := os.Stat(r.path); err == nil && (!r.unlessInGit || !isAsInGit(r.path)) {
			r.vacant = filepath.Base(r.path) == ".pi" && r.access == readable && p.isPlaceholder(r.path)
			r.path, r.isDir = fspath.Real(r.path), info.IsDir()
			byPath[r.path] = r
		}
	}
	for _, dir := range p.pinned {
		above := dir
		for byPath[above].path == "" && above != p.project {
			above = filepath.Dir(above)
		}
		if byPath[above].access == writable && exists(dir) {
			byPath[dir] = rule{path: dir, access: writable, isDir: true}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b rule) int { return cmp.Compare(a.path, b.path) }), nil
}

// watch runs a tool, and disarms the forbidden files that appear meanwhile.
// It does not delete them, because the user may have made one at the same time.
func (p *policy) watch(tool func() error) error {
	present := slices.DeleteFunc(slices.Concat(p.forbidden, p.worktreeConfigs()), func(path string) bool { return !exists(path) })
	errs := []error{tool(), p.mendWorktrees()}
	for _, path := range slices.Concat(p.forbidden, p.worktreeConfigs()) {
		if exists(path) && !slices.Contains(present, path) && !isInert(path) {
			aside := path + ".refused-" + rand.Text()[:6]
			errs = append(errs, fmt.Errorf("the sandbox does not allow %s, and has moved it to %s", path, aside), os.Rename(path, aside))
		}
	}
	return errors.Join(errs...)
}

func (p *policy) close() {
	for _, placeholder := range p.placeholders {
		placeholder.release()
	}
}

// within reports whether path is dir or below it.
func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}
