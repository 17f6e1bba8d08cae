package install

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/workspace/pkgsource"
)

// gitSync brings a checkout to the commit that its source names now.
func (m *Manager) gitSync(ctx context.Context, dir *guarded, source pkgsource.Source) error {
	repo := repository{m, dir.path}
	fresh := !fspath.Exists(filepath.Join(dir.path, ".git"))
	if !fresh {
		if err := repo.keepOwnCommits(ctx); err != nil {
			return err
		}
	}
	if err := repo.download(ctx, dir, source.URL, fresh); err != nil {
		return err
	}
	target, err := repo.resolve(ctx, source.Version)
	if err != nil {
		return err
	}
	if head, _ := repo.output(ctx, "rev-parse", "HEAD"); head != target {
		if err := dir.save(); err != nil {
			return err
		}
		if err := repo.moveTo(ctx, target); err != nil {
			return err
		}
	} else if !fresh && (fspath.Exists(filepath.Join(dir.path, "node_modules")) || !readManifest(dir.path).needsNPM()) {
		return nil
	}
	if err := dir.save(); err != nil {
		return err
	}
	return m.installDependencies(ctx, dir.path)
}

// A repository is the checkout of a package.
type repository struct {
	manager *Manager
	dir     string
}

// argv names the repository outright. If it were damaged, git would otherwise find the project's around it.
func (r repository) argv(args []string) []string {
	return append([]string{"git", "--git-dir=.git", "--work-tree=."}, args...)
}

func (r repository) output(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.manager.run(ctx, r.dir, &out, r.argv(args)...)
	return strings.TrimSpace(out.String()), err
}

// download clones or fetches. A fetch changes nothing that loads, so it needs no copy.
func (r repository) download(ctx context.Context, dir *guarded, url string, fresh bool) error {
	if fresh {
		if err := dir.save(); err != nil {
			return err
		}
		return r.manager.run(ctx, filepath.Dir(r.dir), nil, "git", "clone", "--origin=origin", "--", url, r.dir)
	}
	return r.manager.run(ctx, r.dir, nil, r.argv([]string{
		"fetch", "--quiet", "--force", "--prune", "--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*", "+HEAD:" + defaultBranch,
	})...)
}

// defaultBranch is where a fetch notes the server's HEAD, whose branch may have been renamed since the clone.
const defaultBranch = "refs/tau/default"

// resolve returns the commit of a tag, a branch or a hash, or of the default branch if ref is empty.
func (r repository) resolve(ctx context.Context, ref string) (string, error) {
	candidates := []string{defaultBranch, "HEAD"}
	if ref != "" {
		candidates = []string{"refs/tags/" + ref, "refs/remotes/origin/" + ref, ref}
	}
	for _, candidate := range candidates {
		if commit, err := r.output(ctx, "rev-parse", "--verify", "--quiet", candidate+"^{commit}"); err == nil || ctx.Err() != nil {
			return commit, err
		}
	}
	return "", fmt.Errorf("the repository has no branch, tag or commit %q", candidates[len(candidates)-1])
}

// keepOwnCommits gives commits that the server never had a branch that no update moves.
// It must come before a fetch, after which they look like those that the server has rewritten.
func (r repository) keepOwnCommits(ctx context.Context) error {
	own, err := r.output(ctx, "rev-list", "-1", "--abbrev-commit", "HEAD", "--not", "--remotes", "--tags", "--branches=own-*")
	if err != nil || own == "" {
		return nil // What follows names the cause better, if the checkout is damaged.
	}
	r.manager.say("Your commits in %s are kept as the branch own-%s", r.dir, own)
	_, err = r.output(ctx, "branch", "own-"+own)
	return err
}

// moveTo checks a commit out. What the user changed in the package goes to the stash.
func (r repository) moveTo(ctx context.Context, commit string) error {
	if err := r.trackFilesInTheWay(ctx, commit); err != nil {
		return err
	}
	changed, err := r.output(ctx, "diff", "--name-only", "HEAD", "--", ".", ":!package-lock.json")
	if err == nil && changed != "" {
		r.manager.say("Your changes in %s are set aside; `git stash pop` there brings them back", r.dir)
		_, err = r.output(ctx, "-c", "user.name=Tau", "-c", "user.email=tau@localhost", "stash", "push", "--message=before tau update")
	}
	if err == nil {
		_, err = r.output(ctx, "reset", "--quiet", "--hard", commit)
	}
	return err
}

// trackFilesInTheWay makes changes of the user's new files that a commit would overwrite. Others stay where they are.
func (r repository) trackFilesInTheWay(ctx context.Context, commit string) error {
	added, err := r.output(ctx, "diff", "-z", "--name-only", "--no-renames", "--diff-filter=A", "HEAD", commit)
	for name := range strings.SplitSeq(added, "\x00") {
		if err == nil && name != "" && fspath.Exists(filepath.Join(r.dir, name)) {
			_, err = r.output(ctx, "--literal-pathspecs", "add", "--force", "--", name)
		}
	}
	return err
}
