package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// maxUntracked is how many new files show their content.
const maxUntracked = 200

// Change is what differs in one file from the last commit.
type Change struct {
	Path  string
	State string // "modified", "added" or "deleted"
	Patch string // the hunks; empty for a binary file, or if only the mode changed
}

// Changes returns the uncommitted changes below the project's folder, staged
// or not, with new files. It reports whether there were too many to return.
func (p Project) Changes(ctx context.Context) (changes []Change, cut bool, err error) {
	base, _, err := p.git(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil { // before the first commit, or outside a repository, which the next command says
		base, _, _ = p.git(ctx, "hash-object", "-t", "tree", "--stdin")
	}
	untracked, _, err := p.git(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return nil, false, err
	}
	patch, cut, err := p.git(ctx, "diff", "--relative", "--no-renames", "--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv",
		"--submodule=short", strings.TrimSpace(base), "--")
	if err != nil {
		return nil, false, err
	}
	for _, section := range strings.Split("\n"+patch, "\ndiff --git ")[1:] {
		if change := parseChange(section); !p.isPrivate(filepath.Join(p.Dir, change.Path)) {
			changes = append(changes, change)
		}
	}
	added, more := p.additions(strings.FieldsFunc(untracked, func(r rune) bool { return r == 0 }))
	return append(changes, added...), cut || more, nil
}

// parseChange reads one file's part of a patch. Without prefixes and renames it starts with the file's name twice.
func parseChange(section string) Change {
	names, rest, _ := strings.Cut(section, "\n")
	change := Change{Path: names[:len(names)/2], State: "modified"}
	if unquoted, err := strconv.Unquote(change.Path); err == nil && change.Path[0] == '"' {
		change.Path = unquoted
	}
	if strings.HasPrefix(rest, "new file") {
		change.State = "added"
	} else if strings.HasPrefix(rest, "deleted file") {
		change.State = "deleted"
	}
	if start := strings.Index(rest, "\n@@"); start >= 0 {
		change.Patch = rest[start+1:]
	}
	return change
}

func (p Project) additions(names []string) (changes []Change, cut bool) {
	size := 0
	for i, name := range names {
		if i == maxUntracked || size > maxFile {
			return changes, true
		}
		var patch strings.Builder
		if file, err := p.Open(name); err == nil { // otherwise only the name shows
			for line := range strings.Lines(file.Text) {
				patch.WriteString("+" + line)
			}
		}
		size += patch.Len()
		changes = append(changes, Change{Path: name, State: "added", Patch: patch.String()})
	}
	return changes, false
}

// Worktree is a checkout of the project's repository.
type Worktree struct {
	Dir     string
	Branch  string // "" if its head is detached
	Current bool
}

// Worktrees returns the checkouts of the project's repository, or none if it has no repository.
func (p Project) Worktrees(ctx context.Context) []Worktree {
	list, _, _ := p.git(ctx, "worktree", "list", "--porcelain", "-z")
	top, _, _ := p.git(ctx, "rev-parse", "--show-toplevel")
	var trees []Worktree
	for record := range strings.SplitSeq(list, "\x00\x00") {
		fields := map[string]string{}
		for field := range strings.SplitSeq(record, "\x00") {
			name, value, _ := strings.Cut(field, " ")
			fields[name] = value
		}
		if fields["HEAD"] != "" && fields["prunable"] == "" {
			trees = append(trees, Worktree{
				Dir: filepath.FromSlash(fields["worktree"]), Branch: strings.TrimPrefix(fields["branch"], "refs/heads/"),
				Current: fields["worktree"] == strings.TrimSuffix(top, "\n"),
			})
		}
	}
	return trees
}

// git runs a command that only reads, and returns the start of its output.
func (p Project) git(ctx context.Context, args ...string) (output string, cut bool, err error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	var stdout, stderr cappedBuffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Dir, &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", false, errors.New(cmp.Or(strings.TrimSpace(stderr.kept.String()), err.Error()))
	}
	return stdout.kept.String(), stdout.cut, nil
}

// cappedBuffer keeps the start of what is written to it.
type cappedBuffer struct {
	kept bytes.Buffer
	cut  bool
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	room := maxFile - b.kept.Len()
	b.cut = b.cut || len(data) > room
	b.kept.Write(data[:min(len(data), room)])
	return len(data), nil
}
