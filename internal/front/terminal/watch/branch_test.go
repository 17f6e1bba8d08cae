package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestBranchOfAWorktreeIsFollowed(t *testing.T) {
	root := t.TempDir()
	write := func(path, content string) {
		t.Helper()
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path+".lock", []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(path+".lock", path); err != nil {
			t.Fatal(err)
		}
	}
	write("real/HEAD", "ref: refs/heads/feature/a\n")
	write("tree/.git", "gitdir: ../real\n")
	write("tree/sub/file", "")

	branches := make(chan string, 16)
	go Branch(t.Context(), filepath.Join(root, "tree", "sub"), func(branch string) { branches <- branch })
	expect := func(want string) {
		t.Helper()
		select {
		case got := <-branches:
			if got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		case <-time.After(30 * time.Second):
			t.Fatalf("never got %q", want)
		}
	}
	expect("feature/a")
	write("real/HEAD", "0123456789abcdef0123456789abcdef01234567\n")
	expect("detached")
}
