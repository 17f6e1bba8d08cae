package trash

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestFilesOfOneNameAreAllKeptWithTheirOrigin(t *testing.T) {
	data, path := t.TempDir(), filepath.Join(t.TempDir(), "a b%.jsonl")
	t.Setenv("XDG_DATA_HOME", data)
	t.Setenv("PATH", "")
	for _, name := range []string{"a b%.jsonl", "2-a b%.jsonl"} {
		write(t, path, name)
		if err := Move(path); err != nil || exists(path) {
			t.Fatalf("the file is still there: %v", err)
		}
		info := read(filepath.Join(data, "Trash/info", name+".trashinfo"))
		if read(filepath.Join(data, "Trash/files", name)) != name || !strings.Contains(info, "Path="+filepath.Dir(path)+"/a%20b%25.jsonl\n") {
			t.Errorf("%s is not in the trash; its record is %q", name, info)
		}
	}
}

func TestTheUsersProgramComesFirstAndNoTrashDeletesNothing(t *testing.T) {
	bin, path := t.TempDir(), filepath.Join(t.TempDir(), "f")
	t.Setenv("XDG_DATA_HOME", os.DevNull)
	t.Setenv("PATH", bin)
	write(t, path, "kept")
	if err := Move(path); err == nil || read(path) != "kept" {
		t.Fatalf("without a trash: %v", err)
	}
	write(t, filepath.Join(bin, "trash"), "#!/bin/sh\n/bin/mv \"$1\" \"$1.trashed\"\n")
	if err := Move(path); err != nil || read(path+".trashed") != "kept" {
		t.Errorf("with a program: %v", err)
	}
}
