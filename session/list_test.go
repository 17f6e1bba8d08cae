package session_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/session"
)

func TestFindAndLatest(t *testing.T) {
	root := t.TempDir()
	dir := session.ProjectDir(root, "/a/b:c")
	if filepath.Base(dir) != "--a-b-c--" {
		t.Fatalf("ProjectDir = %s", dir)
	}
	paths := map[string]string{}
	for age, id := range []string{"other", "abc", "abcd", "abx"} {
		s := closing(t, must(session.New(session.Options{Dir: dir, ID: id, CWD: "/" + id[:2]})))
		say(s, id)
		paths[id] = s.Path()
		check(t, os.Chtimes(s.Path(), time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Hour)))
	}
	check(t, os.WriteFile(filepath.Join(dir, "notes.jsonl"), []byte("{}\n"), 0o600))
	for query, want := range map[string]string{"abc": "abc", "ot": "other", "abx": "abx"} {
		if got := must(session.Find(root, query)); got != paths[want] {
			t.Errorf("Find(%q) = %s", query, got)
		}
	}
	if _, err := session.Find(root, "ab"); err == nil || errors.Is(err, session.ErrNotFound) {
		t.Errorf("an ambiguous prefix gave %v", err)
	}
	if _, err := session.Find(root, "zz"); !errors.Is(err, session.ErrNotFound) {
		t.Errorf("an unknown id gave %v", err)
	}
	for cwd, want := range map[string]string{"": "other", "/ab": "abc", "/none": ""} {
		if got := must(session.Latest(dir, cwd)); got != paths[want] {
			t.Errorf("Latest(%q) = %s", cwd, got)
		}
	}
}

func TestListSeesChangesAndBoundsText(t *testing.T) {
	dir := t.TempDir()
	s := create(t, dir)
	say(s, strings.Repeat("é", 5000))
	known := must(session.List(t.Context(), dir))
	say(s, "needle")
	must(s.Append(&session.Name{Name: "named"}))
	info := must(session.List(t.Context(), dir, known...))[0]
	if info.Messages != 2 || info.Name != "named" || info.FirstMessage != strings.Repeat("é", 150) || len(info.Text) > 2100 {
		t.Fatalf("info = %+v", info)
	}
	var last string
	check(t, session.ReadText(info.Path, func(text string) bool { last = text; return true }))
	if last != "needle" {
		t.Errorf("the last text is %.20q", last)
	}
}

func TestPagesListEachSessionOnceWithTheLatestFirst(t *testing.T) {
	dir := t.TempDir()
	var want []string
	for age := range 120 {
		s := must(session.New(session.Options{Dir: dir}))
		say(s, "hello")
		check(t, s.Close())
		check(t, os.Chtimes(s.Path(), time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour)))
		want = append(want, s.Path())
	}
	var pages [][]string
	for infos, err := range session.ListPages(t.Context(), dir) {
		check(t, err)
		var paths []string
		for _, info := range infos {
			paths = append(paths, info.Path)
		}
		pages = append(pages, slices.Sorted(slices.Values(paths)))
	}
	slices.Sort(want[:100])
	slices.Sort(want[100:])
	if !slices.EqualFunc(pages, [][]string{want[:100], want[100:]}, slices.Equal) {
		t.Errorf("pages = %v", pages)
	}
}

func TestADeepProjectHasAFolder(t *testing.T) {
	s := create(t, session.ProjectDir(t.TempDir(), strings.Repeat("/é", 200)))
	say(s, "hi")
	wantNotice(t, s, "")
}
