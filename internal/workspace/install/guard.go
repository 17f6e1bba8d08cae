package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
)

// A guarded is a folder whose changes can be undone.
//
// Changes are made in place, with a copy set aside, because install scripts
// record absolute paths. For as long as the copy exists it is the truth, so the
// next change also undoes one that was killed. An empty copy means "no folder".
type guarded struct {
	path string
	// real is the folder that is saved and restored. It differs where the user has made path a link.
	real  string
	saved bool
}

// guard returns the folder that changes with a package. All npm packages of a scope share one.
func guard(root string, source pkgsource.Source) *guarded {
	path := source.Dir(root)
	if source.Kind == pkgsource.NPM {
		path = filepath.Join(root, string(pkgsource.NPM))
	}
	return &guarded{path: path, real: linkTarget(path)}
}

// linkTarget returns where a link leads, even if nothing is there, or else path.
func linkTarget(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	parent, _ := filepath.EvalSymlinks(filepath.Dir(path)) // The link has just been read there.
	return filepath.Join(parent, target)
}

// sibling returns a path beside the folder that no source can name.
func (g *guarded) sibling(purpose string) string { return g.real + "=" + purpose }
func (g *guarded) copy() string                  { return g.sibling("before") }

// interrupted reports whether a change to a package has begun and not ended.
func interrupted(root string, source pkgsource.Source) bool {
	return fspath.Exists(guard(root, source).copy())
}

// change runs do while no other Tau changes the package's folder, and undoes its work if it fails.
func change(ctx context.Context, root string, source pkgsource.Source, do func(*guarded) error) error {
	dir := guard(root, source)
	lock, err := acquire(ctx, dir.path)
	if err != nil {
		return err
	}
	defer lock.Close()
	defer pruneEmpty(filepath.Dir(dir.path), root)
	if err := dir.undo(); err != nil {
		return err
	}
	if err := do(dir); err != nil {
		return errors.Join(err, dir.undo())
	}
	if err := dir.keep(); err != nil {
		return err
	}
	return hideFromGit(filepath.Join(root, string(source.Kind)))
}

func acquire(ctx context.Context, path string) (*flock.Flock, error) {
	locks := scratch.Or(filepath.Join(config.CacheDir(), "locks"))
	if err := os.MkdirAll(locks, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(locks, fmt.Sprintf("%.8x", sha256.Sum256([]byte(path)))))
	_, err := lock.TryLockContext(ctx, 100*time.Millisecond)
	return lock, err
}

// pruneEmpty removes dir and the folders above it, up to root, as long as they are empty.
func pruneEmpty(dir, root string) {
	for len(dir) > len(root) && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}

// hideFromGit keeps a project's installed packages out of its repository.
func hideFromGit(dir string) error {
	if file := filepath.Join(dir, ".gitignore"); fspath.Exists(dir) && !fspath.Exists(file) {
		return atomicfile.Write(file, []byte("*\n!.gitignore\n"), 0o666)
	}
	return nil
}

// save must be called before the folder is changed. It makes the folder if there is none.
func (g *guarded) save() error {
	if g.saved {
		return nil
	}
	if err := os.MkdirAll(g.real, 0o777); err != nil {
		return err
	}
	partial := g.sibling("scrap")
	if err := copyTree(partial, g.real); err != nil {
		return err
	}
	g.saved = true
	return os.Rename(partial, g.copy())
}

// remove deletes the folder, in a way that can be undone. Of a link, what it leads to stays.
func (g *guarded) remove() error {
	g.real = g.path
	return os.Rename(g.path, g.copy())
}

// keep makes the changes final.
func (g *guarded) keep() error {
	if !fspath.Exists(g.copy()) {
		return nil
	}
	// A copy that is half deleted must never be restored.
	if err := os.Rename(g.copy(), g.sibling("scrap")); err != nil {
		return err
	}
	return os.RemoveAll(g.sibling("scrap"))
}

func (g *guarded) undo() error {
	if err := os.RemoveAll(g.sibling("scrap")); err != nil || !fspath.Exists(g.copy()) {
		return err
	}
	err := os.RemoveAll(g.real)
	if err == nil {
		err = os.Rename(g.copy(), g.real)
	}
	if info, _ := os.Lstat(g.path); err == nil && info != nil && info.IsDir() {
		_ = os.Remove(g.path) // fails unless it is empty
	}
	if err != nil {
		return fmt.Errorf("the earlier state is in %s, and cannot be put back: %w", g.copy(), err)
	}
	return nil
}
