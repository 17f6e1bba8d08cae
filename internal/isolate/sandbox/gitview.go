package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/workspace/config"
)

// A gitView has git inside the sandbox pass over the files that the sandbox
// keeps from it. Otherwise `git add -A` would fail on a hidden file or commit
// its deletion, and `git stash` would stop half way at one that is read-only.
//
// Untracked files are ignored, by settings that exist only inside. Tracked ones
// that look changed have their skip-worktree bit set while a command runs.
type gitView struct {
	repository
	project string
	// always is for every command. tidying adds what is read-only, and is for those that take changes
	// out of the work tree: others are to show the user's changes there, and can commit them.
	always, tidying skipped
	// journal lists the files whose bit is set. Each running command holds a shared lock on
	// it, and the last one clears the bits, also those that a Tau which was killed has left.
	journal string
	inside  func(*exec.Cmd, []string) (*exec.Cmd, error)
}

// skipped is what git passes over.
type skipped struct {
	paths    []string // in the project
	outside  bool     // the rest of a repository that the project is a part of
	settings string   // the file that has git ignore them
}

// newGitView writes the settings into dir. own is the content of the user's own file of ignore rules.
func newGitView(p *policy, dir, own string) (*gitView, error) {
	v := &gitView{repository: p.repository, project: p.project, tidying: skipped{outside: p.repository.top != p.project}}
	for _, r := range p.wanted {
		if !within(r.path, p.project) || r.path == p.project || r.access == writable || strings.Contains(r.path+"/", "/.git/") {
			continue
		}
		v.tidying.paths = append(v.tidying.paths, r.path)
		if r.access == hidden || p.isPlaceholder(r.path) {
			v.always.paths = append(v.always.paths, r.path)
		}
	}
	return v, errors.Join(v.write(&v.always, filepath.Join(dir, "always"), own), v.write(&v.tidying, filepath.Join(dir, "tidying"), own))
}

func (v *gitView) write(s *skipped, file, own string) error {
	pattern := func(path string) string { return escapeGlob(strings.TrimPrefix(path, v.top)) }
	var rules []string
	for dir := v.project; s.outside && dir != v.top; dir = filepath.Dir(dir) {
		rules = append(rules, pattern(filepath.Dir(dir))+"/*", "!"+pattern(dir))
	}
	rules = append(rules, own)
	for _, path := range s.paths {
		rules = append(rules, pattern(path))
	}
	// Git would fail to note in its config which branch a new one follows.
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(file + ".ignore")
	settings := "[core]\nexcludesFile = \"" + quoted + "\"\n[branch]\nautoSetupMerge = false\n"
	s.settings = file
	return errors.Join(os.WriteFile(file+".ignore", []byte(strings.Join(rules, "\n")+"\n"), 0o600), os.WriteFile(file, []byte(settings), 0o600))
}

func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?").Replace(path)
}

// ownIgnoreFile returns the file of ignore rules that the settings of a gitView take the place of.
func ownIgnoreFile(ctx context.Context, project, home string) string {
	out, _ := exec.CommandContext(ctx, "git", "-C", project, "config", "--type=path", "core.excludesFile").Output()
	if path := strings.TrimSpace(string(out)); path != "" {
		return config.ResolvePath(project, path)
	}
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", "ignore")
	}
	return filepath.Join(home, ".config", "git", "ignore")
}

// skippedFor returns what git is to pass over in a script.
func (v *gitView) skippedFor(script string) skipped {
	if regexp.MustCompile(`\bgit\b.*\s(stash|clean|--hard|--autostash)\b`).MatchString(script) {
		return v.tidying
	}
	return v.always
}

// variables returns the changes to env that give the project's repository, and no other, the settings.
func (v *gitView) variables(env []string, s skipped) []string {
	count, _ := strconv.Atoi(lookup(env, "GIT_CONFIG_COUNT"))
	return []string{
		fmt.Sprintf("GIT_CONFIG_KEY_%d=includeIf.gitdir:%s.path", count, escapeGlob(v.gitDir)),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.settings),
		fmt.Sprintf("GIT_CONFIG_COUNT=%d", count+1),
	}
}

// withWholeGitSettings replaces the settings in env that have lost a variable, since git would refuse to start.
func withWholeGitSettings(env []string) []string {
	count, _ := strconv.Atoi(lookup(env, "GIT_CONFIG_COUNT"))
	for i := range min(count, len(env)) {
		key, value := fmt.Sprintf("GIT_CONFIG_KEY_%d=", i), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", i)
		isPart := func(variable string) bool {
			return strings.HasPrefix(variable, key) || strings.HasPrefix(variable, value)
		}
		if rest := slices.DeleteFunc(slices.Clone(env), isPart); len(env)-len(rest) < 2 {
			env = append(rest, key+"tau.removed", value)
		}
	}
	return env
}

// skip sets the bits for a command, and returns a function to call after it.
// If that fails, git in the command says what is wrong, so errors are dropped.
func (v *gitView) skip(ctx context.Context, s skipped) (release func()) {
	paths := slices.DeleteFunc(slices.Clone(s.paths), func(path string) bool { return !exists(path) || isEmpty(path) })
	if len(paths) == 0 && !s.outside && !exists(v.journal) || !exists(v.gitDir) {
		return func() {}
	}
	lock := flock.New(v.journal + ".lock")
	if _, err := lock.TryRLockContext(ctx, 10*time.Millisecond); err != nil {
		return func() {}
	}
	var changed []byte
	if len(paths) > 0 {
		changed, _ = v.git(nil, append([]string{"--literal-pathspecs", "ls-files", "-z", "--modified", "--"}, paths...)...)
	}
	if s.outside {
		others, _ := v.git(nil, "ls-files", "-z", "--modified", "--", ":/", ":(exclude,literal)"+v.project)
		changed = append(changed, others...)
	}
	dismiss := func() {}
	if len(changed) > 0 && appendFile(v.journal, changed) == nil {
		dismiss = v.clearBitsAtDeath()
		_, _ = v.git(changed, "update-index", "--skip-worktree", "-z", "--stdin")
	}
	return func() {
		defer lock.Close()
		defer dismiss()
		if alone, _ := lock.TryLock(); alone {
			v.clearBits()
		}
	}
}

// clearBitsAtDeath starts a shell that clears the bits if Tau is killed before it calls dismiss.
// Left set, they would hide the user's changes from their own git. The pause lets the command end first.
func (v *gitView) clearBitsAtDeath() (dismiss func()) {
	inner, err := v.inside(exec.Command("xargs", append([]string{"-0", "-n", "1", "git"}, inertGit("update-index", "--no-skip-worktree", "--")...)...), nil)
	if err != nil {
		return func() {}
	}
	shell := exec.Command("/bin/sh", append([]string{"-c", `read -r line || { sleep 1; "$@" <"$0" && rm "$0"; }`, v.journal}, inner.Args...)...)
	shell.Dir, shell.Env = inner.Dir, inner.Env
	proc.Detach(shell)
	input, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return func() {}
	}
	return func() {
		_, _ = io.WriteString(input, "\n") // it fails if someone has killed the shell
		_ = shell.Wait()
	}
}

func (v *gitView) clearBits() {
	journal, err := os.ReadFile(v.journal)
	if err != nil {
		return
	}
	// Git refuses the whole list if the command has taken one of the files out of the index.
	tracked, err := v.git(nil, "ls-files", "-z", "--", ":/")
	noted := map[string]bool{}
	for name := range bytes.SplitAfterSeq(journal, []byte{0}) {
		noted[string(name)] = true
	}
	names := slices.DeleteFunc(bytes.SplitAfter(tracked, []byte{0}), func(name []byte) bool { return !noted[string(name)] })
	if err == nil {
		_, err = v.git(bytes.Join(names, nil), "update-index", "--no-skip-worktree", "-z", "--stdin")
	}
	if err == nil {
		os.Remove(v.journal)
	}
}

// watchCheckout returns a function to call after a script, which fails if git has left read-only files behind.
// Git moves to the other commit all the same and exits with 0, and the next `git commit -a` would take their changes back.
func (v *gitView) watchCheckout(script string) (check func() error) {
	if !exists(v.gitDir) || !regexp.MustCompile(`\bgit\b.*\s(checkout|switch|merge|pull|rebase|cherry-pick|revert|bisect|--hard)\b`).MatchString(script) {
		return func() error { return nil }
	}
	before := v.readOnlyChanges()
	return func() error {
		var stale []string
		for name := range v.readOnlyChanges() {
			if !before[name] {
				stale = append(stale, name)
			}
		}
		if slices.Sort(stale); len(stale) == 0 {
			return nil
		}
		return fmt.Errorf("git could not update files that are read-only in the sandbox, such as %s (%d in all). They look changed now, "+
			"but only have the content of the commit before. Do not commit them, and tell the user, who can restore them outside", stale[0], len(stale))
	}
}

// readOnlyChanges returns the read-only files that differ from the index.
func (v *gitView) readOnlyChanges() map[string]bool {
	out, _ := v.git(nil, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	names := map[string]bool{}
	for line := range strings.SplitSeq(string(out), "\x00") {
		if len(line) <= len("XY ") || line[1] == ' ' {
			continue
		}
		path := filepath.Join(v.top, line[len("XY "):])
		if !within(path, v.project) || slices.ContainsFunc(v.tidying.paths, func(fixed string) bool { return within(path, fixed) }) {
			names[path] = true
		}
	}
	return names
}

// inertGit returns arguments with which git runs none of the project's programs.
func inertGit(args ...string) []string {
	return append([]string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"}, args...)
}

// git runs inside, where it sees the files as commands do.
func (v *gitView) git(input []byte, args ...string) ([]byte, error) {
	cmd, err := v.inside(exec.Command("git", inertGit(args...)...), nil)
	if err != nil {
		return nil, err
	}
	// It has its own time, because the bits must be cleared after an abort too.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var out bytes.Buffer
	cmd.Stdin, cmd.Stdout = bytes.NewReader(input), &out
	code, err := proc.Run(ctx, cmd, io.Discard)
	if err == nil && code != 0 {
		err = fmt.Errorf("git exited with code %d", code)
	}
	return out.Bytes(), err
}

func appendFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// isAsInGit reports whether git has a file's very content, so that hiding the file would hide nothing.
func isAsInGit(file string) bool {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, err := os.ReadFile(file)
	stored, gitErr := exec.Command("git", "-C", filepath.Dir(file), "-c", "core.fsmonitor=false", "cat-file", "blob", ":./"+filepath.Base(file)).Output()
	return err == nil && gitErr == nil && bytes.Equal(content, stored)
}
