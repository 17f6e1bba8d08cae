package sandbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/textfile"
)

// cacheLife is how long the caches of a project outlast its last sandbox.
const cacheLife = 30 * 24 * time.Hour

// caches are the folders in which package managers and compilers write. Each
// project has its own, and nothing outside the sandbox reads them, so what a
// command plants there is never run outside.
//
// Commands can write in dir, so Tau writes there only through an [os.Root], which follows no link out of it.
type caches struct {
	dir, home string
	// sources are the user's caches. Links to their files let a build go on without the network.
	sources []source
	env     []string

	mu     sync.Mutex
	linked map[string]bool // the programs whose sources have been linked in this run
}

// A source is a file or folder of the user's that appears, link by link, under a name in the caches.
type source struct{ program, from, to string }

// cacheDirs returns the folder of all projects' caches, and that of one. Both are "" if nothing can be stored.
func cacheDirs(project string) (all, own string) {
	base, err := os.UserCacheDir()
	all = filepath.Join(base, "tau", "sandbox")
	sum := sha256.Sum256([]byte(project))
	own = filepath.Join(all, fmt.Sprintf("%x", sum[:8]))
	if err != nil || os.MkdirAll(own, 0o700) != nil || os.Chtimes(own, time.Now(), time.Now()) != nil {
		return "", ""
	}
	return all, own
}

// newCaches points programs at dir. A cache that the user has opened with the setting writable stays in use.
func newCaches(dir, home string, env []string, isOpen func(path string) bool) *caches {
	c := &caches{dir: dir, home: home, linked: map[string]bool{}}
	move := func(variable, users, name string) bool {
		if users = cmp.Or(lookup(env, variable), users); isOpen(users) {
			c.env = append(c.env, variable+"="+users)
			return false
		}
		c.env = append(c.env, variable+"="+filepath.Join(dir, name))
		return true
	}
	xdg := cmp.Or(lookup(env, "XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	move("XDG_CACHE_HOME", xdg, "xdg")
	move("GOCACHE", filepath.Join(xdg, "go-build"), "go-build")
	move("PIP_CACHE_DIR", filepath.Join(xdg, "pip"), "pip")
	move("PYTHONUSERBASE", filepath.Join(home, ".local"), "python")
	move("npm_config_cache", cmp.Or(lookup(env, "NPM_CONFIG_CACHE"), filepath.Join(home, ".npm")), "npm")
	c.env = append(c.env, "NPM_CONFIG_CACHE")

	gopath, _, _ := strings.Cut(cmp.Or(goSetting(env, "GOPATH"), filepath.Join(home, "go")), ":")
	if move("GOPATH", gopath, "go") {
		c.sources = append(c.sources, source{"go", filepath.Join(gopath, "bin"), "go/bin"})
	}
	if modules := cmp.Or(goSetting(env, "GOMODCACHE"), filepath.Join(gopath, "pkg", "mod")); move("GOMODCACHE", modules, "go/pkg/mod") {
		c.sources = append(c.sources, source{"go", filepath.Join(modules, "cache", "download"), "go/pkg/mod/cache/download"})
	}
	if bin := goSetting(env, "GOBIN"); bin != "" && move("GOBIN", bin, "go/bin") {
		c.sources = append(c.sources, source{"go", bin, "go/bin"})
	}
	if cargo := cmp.Or(lookup(env, "CARGO_HOME"), filepath.Join(home, ".cargo")); move("CARGO_HOME", cargo, "cargo") {
		for _, name := range []string{"config", "config.toml", "bin", "registry/index", "registry/cache", "git/db"} {
			c.sources = append(c.sources, source{"cargo", filepath.Join(cargo, name), "cargo/" + name})
		}
	}
	return c
}

// goSetting returns a variable, or else what `go env -w` stored for it.
func goSetting(env []string, name string) string {
	dir, _ := os.UserConfigDir()
	stored, _ := textfile.Read(cmp.Or(lookup(env, "GOENV"), filepath.Join(dir, "go", "env")))
	return cmp.Or(lookup(env, name), strings.TrimSpace(lookup(strings.Split(stored, "\n"), name)))
}

// programs returns the folders into which package managers install programs, as a part of PATH.
func (c *caches) programs() string {
	return strings.Join([]string{c.dir + "/go/bin", c.dir + "/cargo/bin", c.dir + "/python/bin"}, ":")
}

// renew makes the next command look again for what the user has downloaded.
func (c *caches) renew() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.linked)
}

// fill links what the user has downloaded for the programs that a command may need.
// A file that cannot be linked is only downloaded again, so errors are dropped.
func (c *caches) fill(ctx context.Context, needs func(program string) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return
	}
	defer root.Close()
	if !c.linked["python"] {
		c.addPythonPackages(root)
		c.linked["python"] = true
	}
	for _, program := range []string{"go", "cargo"} {
		if c.linked[program] || !needs(program) {
			continue
		}
		for _, s := range c.sources {
			if s.program == program {
				s.link(ctx, root)
			}
		}
		c.linked[program] = ctx.Err() == nil
	}
}

func (s source) link(ctx context.Context, root *os.Root) {
	// The user may have emptied a cache. Cargo would write through a link that leads nowhere.
	_ = fs.WalkDir(root.FS(), s.to, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink && !exists(s.from+strings.TrimPrefix(name, s.to)) {
			if target, _ := root.Readlink(name); within(target, fspath.Real(s.from)) {
				_ = root.Remove(name)
			}
		}
		return ctx.Err()
	})
	from := fspath.Real(s.from)
	_ = root.MkdirAll(filepath.Dir(s.to), 0o700)
	_ = filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		switch name := s.to + strings.TrimPrefix(path, from); {
		case err != nil:
		case entry.IsDir():
			_ = root.Mkdir(name, 0o700)
		case !isRewritten(entry.Name()):
			_ = root.Symlink(path, name)
		}
		return ctx.Err()
	})
}

// isRewritten tells the files that Go and git change in place, which fails through a link.
func isRewritten(name string) bool {
	return name == "list" || name == "FETCH_HEAD" || slices.Contains([]string{".lock", ".ziphash", ".partial", ".tmp"}, filepath.Ext(name))
}

// addPythonPackages keeps what `pip install --user` installed outside in sight.
func (c *caches) addPythonPackages(root *os.Root) {
	base := cmp.Or(os.Getenv("PYTHONUSERBASE"), filepath.Join(c.home, ".local"))
	folders, _ := fs.Glob(os.DirFS(base), "lib/python*/site-packages")
	for _, folder := range folders {
		line := fmt.Sprintf("import site; site.addsitedir(%q)\n", filepath.Join(base, folder))
		_ = root.MkdirAll("python/"+folder, 0o700)
		_ = root.Remove("python/" + folder + "/outside.pth") // it could be a pipe, which would never open
		_ = root.WriteFile("python/"+folder+"/outside.pth", []byte(line), 0o600)
	}
}

// pruneCaches deletes the caches of projects that have had no sandbox for a long time.
func pruneCaches(all string) {
	entries, _ := os.ReadDir(all)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			removeAll(filepath.Join(all, entry.Name()))
		}
	}
}

// removeAll also deletes read-only folders, such as those of Go's modules, as far as it can.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = root.Chmod(name, 0o700)
			}
			return nil
		})
	}
	os.RemoveAll(dir)
}
