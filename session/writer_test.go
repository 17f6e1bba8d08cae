package session_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/session"
)

func TestSecondWriterMovesToAFork(t *testing.T) {
	path := writeFile(t, lines(header, said("a", "")))
	first, second := open(t, path), open(t, path)
	for _, turn := range []string{"1", "2"} {
		say(second, "second"+turn)
		say(first, "first"+turn)
	}
	wantNotice(t, first, "")
	wantNotice(t, second, second.Path())
	if first.Path() != path || second.Header().ParentSession != path || second.Header().ID == "abc" {
		t.Fatalf("first is at %s, second has %+v", first.Path(), second.Header())
	}
	wantTexts(t, open(t, path), "a", "first1", "first2")
	wantTexts(t, open(t, second.Path()), "a", "second1", "second2")
}

func TestWriterThatLeftUntouchedIsNoRival(t *testing.T) {
	path := writeFile(t, lines(header, said("a", "")))
	first, second := open(t, path), open(t, path)
	check(t, first.Close())
	say(second, "b")
	wantNotice(t, second, "")
	wantTexts(t, open(t, path), "a", "b")
}

func TestWriterWithoutALockIsNoticed(t *testing.T) {
	path := writeFile(t, lines(header, said("a", "")))
	s := open(t, path)
	theirs := lines(header, said("a", ""), said("theirs", "a"))
	check(t, os.WriteFile(path, []byte(theirs), 0o600))
	say(s, "ours")
	wantNotice(t, s, "changed by another process")
	wantTexts(t, open(t, s.Path()), "a", "ours")
	if readFile(path) != theirs {
		t.Error("the other writer's file changed")
	}
}

func TestFolderThatCannotBeMadeIsTriedAgain(t *testing.T) {
	obstacle := writeFile(t, "")
	s := create(t, filepath.Join(obstacle, "sessions"))
	say(s, "a")
	wantNotice(t, s, "Cannot save")
	say(s, "b")
	wantNotice(t, s, "")
	if s.Flush() == nil {
		t.Fatal("Flush hid the failure")
	}
	check(t, os.Remove(obstacle))
	check(t, s.Close())
	wantTexts(t, open(t, s.Path()), "a", "b")
}

func TestOpenSessionIsNeitherRenamedNorDeleted(t *testing.T) {
	path := writeFile(t, lines(header, said("a", "")))
	s := open(t, path)
	if !session.InUse(path) || !errors.Is(session.Rename(path, "x"), session.ErrInUse) || !errors.Is(session.Delete(path), session.ErrInUse) {
		t.Fatal("the open session was not protected")
	}
	check(t, s.Close())
	check(t, session.Rename(path, "renamed"))
	if infos := must(session.List(t.Context(), filepath.Dir(path))); len(infos) != 1 || infos[0].Name != "renamed" {
		t.Fatalf("list = %+v", infos)
	}
	t.Setenv("HOME", t.TempDir()) // which holds the trash
	t.Setenv("XDG_DATA_HOME", "")
	check(t, session.Delete(path))
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is still there")
	}
}

func TestFileRewrittenInPlaceIsNotCopiedByItsOldOffsets(t *testing.T) {
	for name, rewritten := range map[string]string{
		"emptied":        "",
		"a line removed": lines(header, said("b", "a"), said("c", "b")),
		"lines moved":    lines(header, "", "", said("a", ""), said("b", "a"), said("c", "b")),
	} {
		t.Run(name, func(t *testing.T) {
			path := writeFile(t, lines(header, said("a", ""), said("b", "a"), said("c", "b")))
			s := open(t, path)
			check(t, os.WriteFile(path, []byte(rewritten), 0o600))
			clone := must(s.Fork("c", session.Options{}))
			wantTexts(t, clone, "a", "b", "c")
			say(s, "d")
			wantNotice(t, s, "was changed by another process")
			fork := open(t, s.Path())
			wantNotice(t, fork, "")
			wantTexts(t, fork, "a", "b", "c", "d")
		})
	}
}

func TestSessionThatNeverCouldBeSavedIsRescued(t *testing.T) {
	temp := t.TempDir()
	blocked := writeFile(t, "a file where the folder should be")
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, blocked)
	}
	s := must(session.New(session.Options{Dir: blocked}))
	say(s, "a")
	say(s, "b")
	_, path, found := strings.Cut(fmt.Sprint(s.Close()), "all of it is in ")
	if !found {
		t.Fatal("Close names no copy")
	}
	old := time.Now().AddDate(-1, 0, 0)
	if err := errors.Join(os.Chtimes(path, old, old), os.Chtimes(filepath.Dir(path), old, old)); err != nil || !strings.HasPrefix(path, scratch.Places()[1]) {
		t.Fatal(path, err)
	}
	scratch.Sweep()
	wantTexts(t, open(t, path), "a", "b")
}
