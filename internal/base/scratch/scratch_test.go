//go:build unix

package scratch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newHome(t *testing.T) (home, temp string) {
	home, temp = t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("TMPDIR", temp)
	return home, temp
}

func TestThePlaceIsPrivate(t *testing.T) {
	home, _ := newHome(t)
	must(0, os.MkdirAll(Places()[0], 0o755))
	path := must(Save("old-*.env", []byte("secret")))
	if !strings.HasPrefix(path, home) || string(must(os.ReadFile(path))) != "secret" {
		t.Errorf("saved in %s", path)
	}
	for _, path := range []string{path, filepath.Dir(path)} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}

func TestWithoutACacheTheTemporaryFolderServesButNoLinkInIt(t *testing.T) {
	_, temp := newHome(t)
	t.Setenv("HOME", os.DevNull)
	dir := must(Dir())
	if filepath.Dir(dir) != temp {
		t.Errorf("the place is %s", dir)
	}
	must(0, os.Remove(dir))
	must(0, os.Symlink(t.TempDir(), dir))
	if dir, err := Dir(); err == nil {
		t.Errorf("followed the link %s", dir)
	}
}

func TestSweepRemovesOnlyWhatIsOldAndUnused(t *testing.T) {
	newHome(t)
	dir := must(Dir())
	young, old, used := must(Save("young", nil)), must(Save("old", nil)), must(Mkdir("used"))
	left, written := must(os.MkdirTemp(dir, "left-*.p999999999")), must(os.MkdirTemp(dir, "written-*.p999999999"))
	must(0, os.WriteFile(filepath.Join(written, "log"), nil, 0o600))
	for path, days := range map[string]int{young: 6, old: 8, used: 8, left: 8, written: 8} {
		must(0, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -days)))
	}
	Sweep()
	for path, want := range map[string]bool{young: true, old: false, used: true, left: false, written: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: kept is %v, want %v", path, err == nil, want)
		}
	}
}
