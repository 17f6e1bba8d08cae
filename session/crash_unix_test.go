//go:build unix

package session_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tau/tau/session"
)

const childFile = "TAU_TEST_SESSION"

// child runs the current test again in a process of its own, where childFile names path.
func child(t *testing.T, path string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childFile+"="+path)
	return cmd
}

// numbered returns a text that spans pages, so that writing it can be cut short.
func numbered(n int) string { return strconv.Itoa(n) + strings.Repeat(" }", 1+n%7*1500) }

func wantNumbered(t *testing.T, s *session.Session, atLeast int) {
	t.Helper()
	got := texts(s)
	for n, text := range got {
		if text != numbered(n) {
			t.Fatalf("message %d is %.20q", n, text)
		}
	}
	if len(got) < atLeast {
		t.Fatalf("%d messages are left of %d", len(got), atLeast)
	}
}

func TestKillLosesAtMostTheEntryInFlight(t *testing.T) {
	if path := os.Getenv(childFile); path != "" {
		s := open(t, path)
		for n := len(texts(s)); ; n++ {
			say(s, numbered(n))
			fmt.Println(n + 1)
		}
	}
	var path string
	for round := range 30 {
		if round%3 == 0 {
			path = writeFile(t, "")
		}
		cmd := child(t, path)
		reports := bufio.NewScanner(must(cmd.StdoutPipe()))
		check(t, cmd.Start())
		saved := 0
		for seen := 0; reports.Scan(); seen++ {
			if saved = must(strconv.Atoi(reports.Text())); seen == round%5 {
				check(t, cmd.Process.Kill())
			}
		}
		if err := cmd.Wait(); err == nil || session.InUse(path) {
			t.Fatalf("the writer ended with %v, or its lock outlived it", err)
		}
		view := must(session.View(path))
		wantNumbered(t, view, saved)
		check(t, view.Close())
	}
}

// A limit on the size of files cuts a write short at an exact byte, as a full disk does.
func TestFullDiskLosesNothing(t *testing.T) {
	path := os.Getenv(childFile)
	if path == "" {
		if output, err := child(t, writeFile(t, "")).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	var usual syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	s := open(t, path)
	for round := range 40 {
		before := readFile(path)
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(len(before) + round*3), Max: usual.Max}))
		say(s, numbered(2*round))
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		wantNotice(t, s, "Cannot save")
		if readFile(path) != before {
			t.Fatal("the failed write was not undone")
		}
		say(s, numbered(2*round+1))
		wantNotice(t, s, "saved again")
	}
	again := open(t, path)
	wantNotice(t, again, "")
	wantNumbered(t, again, 80)
}

func TestDeletedFileIsSavedAgain(t *testing.T) {
	s := open(t, writeFile(t, lines(header, said("a", ""))))
	check(t, os.Remove(s.Path()))
	say(s, "b")
	wantNotice(t, s, "deleted")
	wantTexts(t, open(t, s.Path()), "a", "b")
}

func TestAPipeIsNoSession(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "pipe.jsonl")
	check(t, syscall.Mkfifo(path, 0o600))
	if _, err := session.Open(path); err == nil || !strings.Contains(err.Error(), "no regular file") {
		t.Errorf("Open: %v", err)
	}
	if latest := must(session.Latest(dir, "")); latest != "" {
		t.Errorf("the latest is %q", latest)
	}
}
