package walk_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/internal/base/walk"
	"github.com/tau/tau/internal/dev/testenv"
)

func files(t *testing.T, root string) []string {
	t.Helper()
	var paths []string
	err := walk.Walk(t.Context(), walk.OS{}, root, func(path string, entry fs.DirEntry) error {
		if !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestWalkAgreesWithGit(t *testing.T) {
	git, root := testenv.Need(t, "git"), t.TempDir()
	run := func(dir string, args ...string) string {
		cmd := exec.Command(git, args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	run(root, "init", "-q")
	tree := map[string]string{
		".git/info/exclude": "private\n",
		".gitignore": "\ufeff*.log\r\n!keep.log\r\n# comment\n/top\nbuild/\ndoc/*.html\n**/cache/x\nall/**\n!all/but\n" +
			"{a,b}\n\\#hash\n\\!bang\nspaced   \n[0-9].tmp\n[!a]z\na/**/z\nbad[\n",
		"src/.gitignore": "!again.log\n/local\n",
	}
	for _, name := range strings.Fields(`a.log keep.log top src/top build/x src/build/y lib/build doc/a.html doc/deep/b.html src/doc/c.html
		cache/x src/cache/x src/cache/y all/one all/but all/deep/two {a,b} b #hash !bang spaced 1.tmp x.tmp az bz a/z a/m/n/z
		src/again.log src/other.log src/local src/deep/local private src/private .hidden`) {
		tree[name] = ""
	}
	testenv.WriteFiles(t, root, tree)

	for _, dir := range []string{root, filepath.Join(root, "src")} {
		want := strings.Fields(run(dir, "ls-files", "--others", "--exclude-standard"))
		got := files(t, dir)
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("in %s:\n got %q\nwant %q", dir, got, want)
		}
	}
}

func TestRulesStopAtARepositoryAndLinksAreNotFollowed(t *testing.T) {
	root := t.TempDir()
	testenv.WriteFiles(t, root, map[string]string{".ignore": "*.go\n", "a.go": "", "inner/.git/HEAD": "", "inner/b.go": "", "plain/c.go": ""})
	if err := os.Symlink(root, filepath.Join(root, "loop")); err != nil {
		t.Skip(err)
	}
	if got, want := files(t, root), []string{".ignore", "inner/b.go", "loop"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
