package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/fspath"
)

// A repository is the one that git uses in the project.
type repository struct {
	// top is the top of the work tree, and gitDir holds its index. In a linked work tree, commonDir holds the rest.
	top, gitDir, commonDir string
}

// findRepository returns the project's repository, or the one that `git init` would make there.
// A repository of dotfiles, or one that ignores the project, is not the project's.
func findRepository(ctx context.Context, project, home string) repository {
	git := func(args ...string) *exec.Cmd {
		return exec.CommandContext(ctx, "git", append([]string{"-C", project}, args...)...)
	}
	out, err := git("rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir").Output()
	lines := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if err == nil && len(lines) == 3 {
		if !filepath.IsAbs(lines[2]) {
			lines[2] = filepath.Join(project, lines[2])
		}
		r := repository{fspath.Real(lines[0]), fspath.Real(lines[1]), fspath.Real(lines[2])}
		if r.top == project || within(project, r.top) && !within(home, r.top) && git("check-ignore", "-q", ".").Run() != nil {
			return r
		}
	}
	return repository{project, filepath.Join(project, ".git"), filepath.Join(project, ".git")}
}

// isInert reports whether something that has appeared at a forbidden path is
// what `git init` makes, and so cannot have git run a program outside the sandbox.
func isInert(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	switch {
	case strings.HasSuffix(path, "/.git"):
		return info.IsDir()
	case strings.HasSuffix(path, "/.git/hooks"):
		entries, err := os.ReadDir(path)
		isHook := func(entry os.DirEntry) bool { return !strings.HasSuffix(entry.Name(), ".sample") }
		return info.IsDir() && err == nil && !slices.ContainsFunc(entries, isHook)
	case strings.HasSuffix(path, "/.git/config"):
		return info.Mode().IsRegular() && hasOnlyInertSettings(path)
	}
	return false
}

func hasOnlyInertSettings(file string) bool {
	inert := regexp.MustCompile(`^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf)|` +
		`extensions\.(objectformat|refstorage)|user\.(name|email)|branch\..*\.merge|remote\..*\.fetch)\n|` +
		`^branch\..*\.remote\n[\w-]+$|^remote\..*\.url\n(https://|git@)[\w./:-]+$`)
	cmd := exec.Command("git", "config", "--file", file, "--no-includes", "--list", "-z")
	cmd.Dir = "/"
	out, err := cmd.Output()
	for setting := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }) {
		if !inert.MatchString(setting) {
			return false
		}
	}
	return err == nil
}
