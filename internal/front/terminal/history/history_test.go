package history

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestPromptsComeBackLatestFirstAndOnce(t *testing.T) {
	file := In(t.TempDir())
	for _, entry := range []Entry{{"/a", "one"}, {"/b", "other"}, {"/a", "two\nlines"}, {"/a", "one"}, {"/a", strings.Repeat("x", maxPrompt+1)}} {
		if err := file.Add(entry); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := os.ReadFile(string(file))
	if err := os.WriteFile(string(file), append([]byte("{damaged\n"), data...), 0o600); err != nil {
		t.Fatal(err)
	}
	here, elsewhere, err := file.Read("/a")
	if err != nil || !slices.Equal(here, []string{"one", "two\nlines"}) || !slices.Equal(elsewhere, []string{"other"}) {
		t.Errorf("got %q, %q, %v", here, elsewhere, err)
	}
}

func TestTheFileStaysBounded(t *testing.T) {
	file := In(t.TempDir())
	for i := range 100 {
		if err := file.Add(Entry{"/a", fmt.Sprint(i, " ", strings.Repeat("x", 30<<10))}); err != nil {
			t.Fatal(err)
		}
	}
	info, _ := os.Stat(string(file))
	here, _, _ := file.Read("/a")
	if info.Size() > maxFile+maxPrompt || !strings.HasPrefix(here[0], "99 ") {
		t.Errorf("%d bytes, starting with %.5q", info.Size(), here[0])
	}
}

func TestADraftThatAnEditorSavedComesBackClean(t *testing.T) {
	drafts := Drafts(t.TempDir())
	if err := os.WriteFile(drafts.path("a"), []byte("\ufeffone\r\ntwo\r\n\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := drafts.Take("a"); text != "one\ntwo" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
}
