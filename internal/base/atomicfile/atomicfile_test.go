//go:build unix

package atomicfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tau/tau/internal/base/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.40q, %v; want %.40q", path, got, err, want)
	}
}

func TestWriteKeepsModeAndAttributes(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, atomicfile.Write("f", []byte("old"), 0o700))
	must(t, os.Chmod("f", 0o751))
	hasAttribute := unix.Setxattr("f", "user.note", []byte("mine"), 0) == nil
	must(t, atomicfile.Write("f", []byte("new"), 0o600))

	wantContent(t, "f", "new")
	if info, _ := os.Stat("f"); info.Mode() != 0o751 {
		t.Errorf("mode = %v", info.Mode())
	}
	if _, err := unix.Getxattr("f", "user.note", nil); hasAttribute && err != nil {
		t.Errorf("the attribute is gone: %v", err)
	}
}

func TestWriteGoesThroughLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("real/deep", 0o777))
	must(t, os.Symlink("real/deep", "shortcut"))
	must(t, os.Symlink("../target", "real/deep/link"))

	must(t, atomicfile.Write("shortcut/link", []byte("through a dangling link"), 0o666))
	wantContent(t, "real/target", "through a dangling link")

	must(t, os.Link("real/target", "hard"))
	for _, content := range []string{"short", "longer than it was before"} {
		must(t, atomicfile.Write("shortcut/link", []byte(content), 0o666))
		wantContent(t, "hard", content)
	}
}

func TestWriteRefusesWhatIsNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o666))
	must(t, os.Symlink("loop", "loop"))
	for _, path := range []string{".", "pipe", "loop", "missing/f"} {
		if err := atomicfile.Write(path, nil, 0o666); err == nil || !strings.HasPrefix(err.Error(), "write "+path+": ") {
			t.Errorf("%s: error = %v", path, err)
		}
	}
}

// A limit on file size stands in for a full disk.
func TestFailedWriteLeavesTheOldFileAndNoLitter(t *testing.T) {
	dir := t.TempDir()
	alone, linked := filepath.Join(dir, "alone"), filepath.Join(dir, "linked")
	must(t, os.WriteFile(alone, []byte("precious"), 0o666))
	must(t, os.WriteFile(linked, []byte("precious"), 0o666))
	must(t, os.Link(linked, linked+"2"))

	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()

	for _, path := range []string{alone, linked, filepath.Join(dir, "new")} {
		if atomicfile.Write(path, make([]byte, 2<<20), 0o666) == nil {
			t.Errorf("%s: no error", path)
		}
	}
	wantContent(t, alone, "precious")
	wantContent(t, linked, "precious")
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("the folder holds %v", entries)
	}
}
