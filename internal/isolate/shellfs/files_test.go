//go:build unix

package shellfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/tools"
)

func newFiles(t *testing.T, argv ...string) *Files {
	files := New(func() (*exec.Cmd, error) { return exec.Command(argv[0], argv[1:]...), nil })
	t.Cleanup(files.Close)
	return files
}

func read(ctx context.Context, files tools.Files, path string) (string, error) {
	file, err := files.Open(ctx, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	return string(data), err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnyNameAndContentSurvive(t *testing.T) {
	big := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(big)
	content := map[string]string{"empty": "", "-n": "\x00\n\n", `it's $(a) "b" *\`: "no newline", "two\nlines": "\xff", "..é": string(big)}
	for _, shell := range []string{"sh", "bash"} {
		// A login script may print, and the replies must not mind.
		files := newFiles(t, "sh", "-c", "echo welcome; exec "+testenv.Need(t, shell))
		dir := filepath.Join(t.TempDir(), "new", "folder")
		for name, want := range content {
			path := filepath.Join(dir, name)
			must(t, files.WriteFile(t.Context(), path, []byte(want)))
			if got, err := read(t.Context(), files, path); err != nil || got != want {
				t.Errorf("%s, %q: got %.20q, %v", shell, name, got, err)
			}
			if info, err := files.Stat(t.Context(), path); err != nil || info.Size() != int64(len(want)) || !info.Mode().IsRegular() {
				t.Errorf("%s, %q: got %+v, %v", shell, name, info, err)
			}
		}
		must(t, errors.Join(os.Mkdir(filepath.Join(dir, ".sub"), 0o777), os.Symlink("nowhere", filepath.Join(dir, "link"))))
		got, err := files.ReadDir(t.Context(), dir)
		want, _ := os.ReadDir(dir)
		if err != nil || !slices.EqualFunc(got, want, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() && a.Type() == b.Type() }) {
			t.Errorf("%s: got %v, %v; want %v", shell, got, err, want)
		}
	}
}

func TestWriteKeepsLinksAndMode(t *testing.T) {
	files, dir := newFiles(t, "sh"), t.TempDir()
	t.Chdir(dir)
	must(t, errors.Join(os.WriteFile("real", []byte("old"), 0o750), os.Symlink("real", "link")))
	must(t, files.WriteFile(t.Context(), dir+"/link", []byte("one")))
	must(t, os.Link("real", "hard"))
	must(t, files.WriteFile(t.Context(), dir+"/link", []byte("two")))
	data, _ := os.ReadFile("hard")
	info, _ := os.Stat("real")
	if entries, _ := os.ReadDir("."); string(data) != "two" || info.Mode() != 0o750 || len(entries) != 3 {
		t.Errorf("content %q, mode %v, folder %v", data, info.Mode(), entries)
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	files, dir := newFiles(t, "sh", "-c", "ulimit -f 8; trap '' XFSZ; exec sh"), t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"f": "precious"})
	err := files.WriteFile(t.Context(), dir+"/f", make([]byte, 1<<20))
	data, _ := os.ReadFile(dir + "/f")
	if entries, _ := os.ReadDir(dir); err == nil || string(data) != "precious" || len(entries) != 1 {
		t.Errorf("error %v, content %.20q, folder %v", err, data, entries)
	}
}

func TestErrors(t *testing.T) {
	files, dir := newFiles(t, "sh"), t.TempDir()
	must(t, syscall.Mkfifo(dir+"/pipe", 0o666))
	if _, err := files.Open(t.Context(), dir+"/no/such"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing: %v", err)
	}
	for path, want := range map[string]string{dir: "is a directory", dir + "/pipe": "not a regular file", dir + "/\x00": "invalid"} {
		_, readErr := files.Open(t.Context(), path)
		for _, err := range []error{readErr, files.WriteFile(t.Context(), path, []byte("touch ran\n"))} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", path, err, want)
			}
		}
	}
	if _, err := newFiles(t, "sh", "-c", "echo no route >&2; exit 255").Stat(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "255: no route") {
		t.Errorf("no shell: %v", err)
	}
}

func TestReadsThatEndEarlyDoNotSpoilTheNext(t *testing.T) {
	files, dir := newFiles(t, "sh"), t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"small": "small", "medium": strings.Repeat("m", 100_000), "large": strings.Repeat("l", 4*maxDrain)})
	for _, name := range []string{"medium", "large"} {
		file, err := files.Open(t.Context(), dir+"/"+name)
		must(t, err)
		file.Close()
		if got, err := read(t.Context(), files, dir+"/small"); got != "small" {
			t.Errorf("after %s: got %.20q, %v", name, got, err)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	file, err := files.Open(ctx, dir+"/large")
	must(t, err)
	cancel()
	if _, err := io.ReadAll(file); !errors.Is(err, context.Canceled) {
		t.Errorf("after an abort: %v", err)
	}
	file.Close()
	if got, err := read(t.Context(), files, dir+"/small"); got != "small" {
		t.Errorf("after an abort: got %.20q, %v", got, err)
	}
}

func TestAMarkerSplitBetweenReadsIsHeldBack(t *testing.T) {
	for data, want := range map[string]int{"abc": 3, "abMA": 2, "abMAx": 5, "MAR": 0, "aMARKb": 1, "MMA": 1} {
		if got := beforeMarker([]byte(data), []byte("MARK")); got != want {
			t.Errorf("%s: got %d, want %d", data, got, want)
		}
	}
}
