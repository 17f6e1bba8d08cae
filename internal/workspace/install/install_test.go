//go:build unix

package install

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/resource"
)

type files = map[string]string

// A world has a home, a project, and git repositories under hosting/ that stand for git.invalid.
type world struct {
	*Manager
	t    *testing.T
	root string
}

func newWorld(t *testing.T, content files) *world {
	root := t.TempDir()
	w := &world{t: t, root: root, Manager: &Manager{Cwd: root + "/project", AgentDir: root + "/agent"}}
	for name, value := range map[string]string{"HOME": root, "XDG_CACHE_HOME": root + "/cache", "XDG_CONFIG_HOME": root, "GIT_CONFIG_NOSYSTEM": "1", "PI_OFFLINE": ""} {
		t.Setenv(name, value)
	}
	w.write(files{
		"project/file": "", "agent/settings.json": "{\n  // mine\n  \"other\": 1\n}\n",
		".gitconfig": "[url \"file://" + root + "/hosting/\"]\ninsteadOf = https://git.invalid/\n[user]\nname = t\nemail = t@git.invalid\n[init]\ndefaultBranch = main\n",
	})
	w.write(content)
	return w
}

func (w *world) write(content files) {
	testenv.WriteFiles(w.t, w.root, content)
	w.Settings = config.Open(w.AgentDir, w.Cwd)
	w.Settings.SetTrusted(true)
}

func (w *world) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(w.root, name))
	return string(data)
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) sh(dir, script string) {
	w.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = filepath.Join(w.root, dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		w.t.Fatalf("%s: %v: %s", script, err, out)
	}
}

// publish commits a version of git.invalid/u/r, whose prompt holds the version's name, and tags it.
func (w *world) publish(version string) {
	testenv.Need(w.t, "git")
	testenv.WriteFiles(w.t, w.root, files{"hosting/u/r/prompts/p.md": version})
	w.sh("hosting/u/r", "git init -q; git add .; git commit -qm x; git tag "+version)
}

func (w *world) options(extensions ...string) resource.Options {
	return resource.Options{Cwd: w.Cwd, AgentDir: w.AgentDir, Settings: w.Settings, Extensions: resource.Flags{Paths: extensions}}
}

// wantLoaded checks the content of all templates that load.
func (w *world) wantLoaded(want string, extensions ...string) {
	w.t.Helper()
	var got []string
	for _, template := range resource.Load(w.options(extensions...)).Templates {
		got = append(got, template.Content)
	}
	if strings.Join(got, " ") != want {
		w.t.Errorf("loaded %q, want %q", got, want)
	}
}

func (w *world) wantSetting(scope config.Scope, key, want string) {
	w.t.Helper()
	if got := string(w.Settings.Raw(key, scope)); got != want {
		w.t.Errorf("%s is %s, want %s", key, got, want)
	}
}

// failsWhole checks that an operation fails, and leaves the agent folder as it was but for git's own files.
func (w *world) failsWhole(mention string, operation func() error) {
	w.t.Helper()
	snapshot := func() files {
		found := files{}
		w.must(fs.WalkDir(os.DirFS(w.root), "agent", func(path string, entry fs.DirEntry, err error) error {
			if found[path] = w.read(path); err == nil && entry.Name() == ".git" {
				return fs.SkipDir
			}
			return err
		}))
		return found
	}
	before := snapshot()
	if err := operation(); err == nil || !strings.Contains(err.Error(), mention) {
		w.t.Errorf("error = %v, want %q", err, mention)
	}
	if after := snapshot(); !maps.Equal(before, after) {
		w.t.Errorf("before: %q\n after: %q", before, after)
	}
}

func (w *world) install(source string) func() error {
	return func() error { return w.Install(w.t.Context(), source, config.User) }
}

func (w *world) updateAll() error { return w.Update(w.t.Context(), "") }

// withNPM makes a script the package manager.
func (w *world) withNPM(script string) {
	w.must(os.WriteFile(w.root+"/fake-npm", []byte("#!/bin/sh\n"+script), 0o777))
	w.must(w.Settings.Set(config.Run, "npmCommand", []string{w.root + "/fake-npm"}))
}

func TestLocalPackage(t *testing.T) {
	w := newWorld(t, files{"project/pack/prompts/p.md": "local"})
	w.failsWhole("absent; a package from elsewhere is written npm:NAME", w.install("absent"))
	w.must(w.install("./pack")())
	w.must(w.install(w.Cwd + "/pack/")())
	w.wantSetting(config.User, "packages", `["../project/pack"]`)
	w.wantLoaded("local")

	w.failsWhole("user's settings", func() error { return w.Remove(t.Context(), "pack", config.Project) })
	w.failsWhole("no package", func() error { return w.Remove(t.Context(), "npm:other", config.User) })
	w.must(w.Remove(t.Context(), "../project/pack", config.User))
	if got := w.read("agent/settings.json"); !strings.Contains(got, "// mine\n  \"other\": 1") || w.read("project/pack/prompts/p.md") != "local" {
		t.Errorf("settings: %s", got)
	}
	w.wantLoaded("")
}

func TestGitPackage(t *testing.T) {
	w := newWorld(t, nil)
	w.publish("v1")
	w.failsWhole("git exited", w.install("git:git.invalid/u/absent"))
	w.failsWhole(`no branch, tag or commit "v9"`, w.install("git:git.invalid/u/r@v9"))
	w.must(w.install("git:git.invalid/u/r")())
	w.wantLoaded("v1")

	w.publish("v2")
	w.sh("hosting/u/r", "git branch -m renamed")
	w.write(files{"agent/git/git.invalid/u/r/prompts/p.md": "my own work"})
	t.Setenv("GIT_DIR", w.root+"/hosting/u/r/.git") // as in a hook
	w.must(w.updateAll())
	os.Unsetenv("GIT_DIR")
	w.wantLoaded("v2")
	w.sh("agent/git/git.invalid/u/r", "git stash show -p | grep 'my own work'")

	w.must(w.install("https://git.invalid/u/r@v1")())
	w.publish("v3")
	w.must(w.updateAll())
	w.wantLoaded("v1")
	w.wantSetting(config.User, "packages", `["https://git.invalid/u/r@v1"]`)

	w.must(w.Remove(t.Context(), "git:git.invalid/u/r", config.User))
	if fspath.Exists(w.AgentDir + "/git/git.invalid") {
		t.Error("the checkout is still there")
	}
}

func TestFailuresLeaveTheEarlierState(t *testing.T) {
	w := newWorld(t, nil)
	w.publish("v1")
	w.must(w.install("git:git.invalid/u/r")())
	w.write(files{"hosting/u/r/package.json": `{"dependencies": {"x": "1"}}`, "agent/npm/node_modules/old/index.js": "works"})
	w.publish("v2")

	w.withNPM(`mkdir -p node_modules/old; echo broken > node_modules/old/index.js; echo "failed: $*"; exit 1`)
	w.failsWhole("failed: install --omit=dev", w.updateAll)
	w.failsWhole("failed: install new@latest", w.install("npm:new"))
	w.withNPM("true")
	w.failsWhole("reported success", w.install("npm:new"))

	ctx, cancel := context.WithCancel(t.Context())
	w.Progress, w.Terminal = cancelOn{"working", cancel}, true
	w.withNPM("rm -r node_modules; echo working; exec sleep 100")
	w.failsWhole("canceled", func() error { return w.Install(ctx, "npm:new", config.User) })

	w.write(files{"agent/settings.json": "{ broken"})
	w.withNPM("mkdir node_modules/new")
	w.failsWhole("settings.json: line 1", w.install("npm:new"))
}

func TestAnUpdateLosesNoWorkInACheckout(t *testing.T) {
	const checkout = "agent/git/git.invalid/u/r"
	w := newWorld(t, nil)
	w.publish("v1")
	w.must(w.install("git:git.invalid/u/r")())
	w.sh(checkout, "echo committed > mine; git add mine; git commit -qm mine; echo in the way > new; echo apart > notes")
	w.write(files{"hosting/u/r/new": "theirs"})
	w.publish("v2")
	w.must(w.updateAll())
	w.wantLoaded("v2")
	w.sh(checkout, `grep theirs new; grep apart notes; git show stash:new | grep "in the way"; git show $(git branch --list "own-*"):mine`)

	w.sh("hosting/u/r", "git tag -d v2; git commit -q --amend -m rewritten")
	w.sh(checkout, "git tag -d v2")
	w.must(w.updateAll())
	w.sh(checkout, `test $(git branch --list "own-*" | wc -l) = 1`)
}

func TestAFailureKeepsLinksAndModes(t *testing.T) {
	w := newWorld(t, files{"elsewhere/.npmrc": "private", "elsewhere/node_modules/old/index.js": "works"})
	w.sh(".", "ln -s ../elsewhere agent/npm; chmod 600 elsewhere/.npmrc; mkfifo elsewhere/pipe; ln -s old elsewhere/node_modules/link")
	w.withNPM("rm -r node_modules; echo half-way; exit 1")
	w.failsWhole("half-way", w.install("npm:new"))
	w.sh(".", `test -L agent/npm; cd elsewhere; grep works node_modules/link/index.js; test -L node_modules/link; ls -l .npmrc | grep '^-rw-------'`)
}

type cancelOn struct {
	text   string
	cancel func()
}

func (c cancelOn) Write(p []byte) (int, error) {
	if strings.Contains(string(p), c.text) {
		c.cancel()
	}
	return len(p), nil
}

func TestEnsure(t *testing.T) {
	w := newWorld(t, files{"project/.pi/settings.json": `{"packages": ["git:git.invalid/u/r"]}`})
	w.publish("v1")
	ensure := func(wantProblem string, extensions ...string) {
		t.Helper()
		var got string
		for _, problem := range Ensure(t.Context(), w.options(extensions...), nil) {
			got += problem.String()
		}
		if (got == "") != (wantProblem == "") || !strings.Contains(got, wantProblem) {
			t.Errorf("problems: %q, want %q", got, wantProblem)
		}
	}

	w.Settings.SetTrusted(false)
	if ensure(""); fspath.Exists(w.Cwd + "/.pi/git") {
		t.Error("an untrusted project's package was installed")
	}
	w.Settings.SetTrusted(true)
	t.Setenv("PI_OFFLINE", "1")
	ensure("offline")
	t.Setenv("PI_OFFLINE", "")
	ensure("")
	w.wantLoaded("v1")

	// What a kill in the middle of an update leaves.
	w.sh("project/.pi/git/git.invalid/u", "cp -R r r=before; echo half > r/prompts/p.md")
	ensure("")
	w.wantLoaded("v1")

	w.Settings.SetTrusted(false)
	const trial = "git:git.invalid/u/r"
	ensure("", trial)
	w.publish("v2")
	ensure("", trial)
	w.sh(".", "rm -rf hosting")
	ensure("using the cached copy", trial)
	w.wantLoaded("v2", trial)
	w.wantSetting(config.User, "packages", "")
}
