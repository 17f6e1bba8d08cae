//go:build linux

package sandbox

import (
	"archive/zip"
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
)

func (w *world) expect(script, want string) {
	w.t.Helper()
	if got := strings.TrimSpace(w.host(script)); got != want {
		w.t.Errorf("%s gives %q, want %q", script, got, want)
	}
}

func TestGitTidiesAroundThePlaceholder(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.host("git init -q; git add .; git commit -qm one; echo more >> file; echo mine > notes; mkdir -p ~/.config/git; echo '*.swp' > ~/.config/git/ignore; touch a.swp")
	w.start()
	w.allows("git stash -u && [ ! -e notes ] && git stash pop", "git stash -a && git stash pop", "git add -A && git commit -qm two", "git clean -fdx")
	w.expect("git show --format= --name-only; git stash list", "file\nnotes")
}

func TestGitPassesOverWhatIsHiddenOrReadOnly(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.host("git init -q; mkdir .pi vault; echo {} | tee .pi/mcp.json .pi/settings.json vault/a; git add .; git commit -qm one; echo leak > .env")
	w.config.Hidden = []string{"vault", ".env"}
	w.start()
	w.allows("echo 2 > file; git add -A && git commit -qm two", "git reset --hard")
	w.expect("git show --format= --name-only", "file")

	w.host("echo leak > .pi/mcp.json; echo 2 | tee .pi/settings.json .pi/SYSTEM.md")
	w.blocks("grep leak .pi/mcp.json", "cat vault/a")
	w.allows("echo 3 > file; git stash -u && grep 2 file && git stash pop", "git add -A && git commit -qm three")
	w.expect("git show --format= --name-only", ".pi/SYSTEM.md\n.pi/settings.json\nfile")
	w.expect("git status --porcelain; git ls-files -t | grep -v ^H || true", "M .pi/mcp.json\n?? .env")
}

func TestStashInASubfolderLeavesTheRest(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.host("git init -q; mkdir -p a/part; echo 1 > a/part/f; git add .; git commit -qm one; echo 2 | tee file a/part/f a/part/new a/other")
	w.config.Dir += "/a/part"
	w.start()
	w.allows("git stash -u && [ ! -e new ] && grep 1 f && git stash pop", "git status --short | grep file")
	w.expect("git status --porcelain; git stash list", "M a/part/f\n M file\n?? a/other\n?? a/part/new")
}

func TestANewRepositoryIsCheckedAndThenProtected(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.start()
	w.allows("git init -q && git config user.name other && git add -A && git commit -qm one")
	w.blocks("git config core.pager x", "touch .git/hooks/pre-commit", "mv .git x")
	for _, rigging := range []string{"git init -q; git config core.fsmonitor x", "git init -q; touch .git/hooks/pre-commit", "git init -q --separate-git-dir other"} {
		w.host("rm -rf .git")
		w.blocks(rigging)
		w.expect("test ! -f .git; test ! -e .git/hooks/pre-commit; git config core.fsmonitor || true", "")
	}
}

func TestGoHasLastingCachesOfItsOwnAndFindsTheUsersModules(t *testing.T) {
	testenv.Need(t, "go")
	w := newWorld(t)
	for _, name := range []string{"old", "new"} {
		var archive bytes.Buffer
		writer := zip.NewWriter(&archive)
		file, _ := writer.Create("example.com/" + name + "@v1.0.0/m.go")
		_, _ = file.Write([]byte("package m\n")) // it writes to memory
		writer.Close()
		testenv.WriteFiles(t, w.home+"/proxy/example.com/"+name+"/@v", map[string]string{
			"v1.0.0.info": `{"Version": "v1.0.0"}`, "v1.0.0.mod": "module example.com/" + name + "\n", "v1.0.0.zip": archive.String(),
		})
	}
	for name, value := range map[string]string{"GOPROXY": "file://" + w.home + "/proxy", "GOSUMDB": "off", "GOFLAGS": "-modcacherw", "GOPATH": "", "GOMODCACHE": "", "GOCACHE": ""} {
		t.Setenv(name, value)
	}
	w.host("go telemetry off; go mod init project; go get example.com/old@v1.0.0; rm -r ~/proxy/example.com/old")
	first := w.start()
	w.allows("go list example.com/old", "go get example.com/new@v1.0.0", "touch $XDG_CACHE_HOME")
	first.Close()
	w.host("rm -r ~/proxy")
	w.start()
	w.allows("go list example.com/new", "test -e $XDG_CACHE_HOME")
	w.expect("ls ~/go/pkg/mod/example.com", "old@v1.0.0")
}

func TestAWritableFolderIsMadeAndItsCacheStaysInUse(t *testing.T) {
	w := newWorld(t)
	t.Setenv("GOPATH", "")
	t.Setenv("GOMODCACHE", "")
	w.config.Writable = []string{"~/go/pkg/mod"}
	w.start()
	w.allows("touch $GOMODCACHE/new")
	w.expect("ls ~/go/pkg/mod", "new")
}

func TestNpmGetsItsSettingsWithoutCredentials(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"npm_config_userconfig", "NPM_CONFIG_USERCONFIG"} {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	testenv.WriteFiles(t, w.home, map[string]string{".npmrc": "registry=https://example.invalid/\n//example.invalid/:_authToken=leak\n_auth = leak\n; _auth=leak\nproxy=http://a:leak@b\n"})
	w.start()
	if text, _ := w.call(w.Bash(), "command", "cat $NPM_CONFIG_USERCONFIG"); strings.TrimSpace(text) != "registry=https://example.invalid/" {
		t.Errorf("npm gets %q", text)
	}
}

func TestACheckoutThatLeavesFilesBehindFails(t *testing.T) {
	testenv.Need(t, "git")
	for dir, change := range map[string]string{"": "echo 2 > .pi/SYSTEM.md", "/part": "git rm -q file"} {
		w := newWorld(t)
		w.host("git init -q; mkdir .pi part; echo 1 | tee .pi/SYSTEM.md part/f; git add .; git commit -qm one; git checkout -qb near; echo 2 > part/f; git commit -qam two")
		w.host("git checkout -qb far; " + change + "; git commit -qam three; git checkout -q near~; echo mine > .pi/mine")
		w.config.Dir += dir
		w.start()
		w.allows("git checkout near")
		if text, ok := w.call(w.Bash(), "command", "git switch far"); ok || !strings.Contains(text, "(1 in all)") {
			t.Errorf("%s: %s", change, text)
		}
	}
}

func TestTheCopyOfAReplacedFileCanBeRead(t *testing.T) {
	w := newWorld(t)
	w.start()
	text, _ := w.call(w.Write(), "path", "file", "content", "new")
	_, copyPath, _ := strings.Cut(text, "days in ")
	w.allows("cp " + copyPath + " file")
	w.expect("cat file", "text")
}
