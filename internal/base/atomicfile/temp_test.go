//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAWriteRemovesALeftoverButNotAnotherWritersFile(t *testing.T) {
	dir := t.TempDir()
	target := filepath.Join(dir, "f")
	other, err := newTemp(target, 0o600, true)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []int{2, 1} {
		err := Write(target, []byte("new"), 0o600)
		if entries, _ := os.ReadDir(dir); err != nil || len(entries) != want {
			t.Errorf("the folder holds %v, want %d files; %v", entries, want, err)
		}
		other.Close() // as a kill would
	}
}
