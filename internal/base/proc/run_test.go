//go:build unix

package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func run(ctx context.Context, t *testing.T, script string, out io.Writer) (int, error) {
	t.Helper()
	shell, err := FindShell("")
	if err != nil {
		t.Fatal(err)
	}
	cmd, err := Script(script, shell)
	if err != nil {
		return 0, err
	}
	return Run(ctx, cmd, out)
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for " + what)
		}
	}
}

func TestRun(t *testing.T) {
	long := strings.Repeat("x", 300_000)
	for name, test := range map[string]struct {
		script, want string
		code         int
	}{
		"streams keep their order": {"echo 1; echo 2 >&2; echo 3; exit 7", "1\n2\n3\n", 7},
		"input is empty":           {"cat; echo end", "end\n", 0},
		"no terminal":              {"(: </dev/tty) 2>/dev/null || echo none", "none\n", 0},
		"signal":                   {"kill -9 $$", "", 137},
		"longer than an argument":  {"x=" + long + "\ncat\necho ${#x}", "300000\n", 0},
		"quoting":                  {"printf %s " + Quote(`it's "$HOME" \`), `it's "$HOME" \`, 0},
	} {
		var out strings.Builder
		if code, err := run(t.Context(), t, test.script, &out); code != test.code || err != nil || out.String() != test.want {
			t.Errorf("%s: got %d, %v, %q", name, code, err, out.String())
		}
	}
}

func TestBackgroundChildNeitherBlocksNorDies(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	var out strings.Builder
	_, err := run(t.Context(), t, "(until [ -e go ] || [ ! -d "+Quote(dir)+" ]; do sleep 0.02; done; echo late && touch lived) & echo early", &out)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("go", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the child to write and go on", func() bool {
		_, err := os.Stat(filepath.Join(dir, "lived"))
		return err == nil
	})
	if out.String() != "early\n" {
		t.Errorf("output = %q", out.String())
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestAbortKillsTheWholeTree(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	stop := errors.New("stop")
	var pids []string
	// One child ignores SIGTERM, one has a group of its own, and one of those has lost its parent.
	script := `(trap '' TERM; sleep 100) & a=$!; set -m; sleep 100 & b=$!; c=$(set -m; sleep 100 >/dev/null & echo $!); echo $a $b $c; wait`
	_, err := run(ctx, t, script, writerFunc(func(p []byte) {
		if pids == nil {
			pids = strings.Fields(string(p))
			cancel(stop)
		}
	}))
	if !errors.Is(err, stop) || len(pids) != 3 {
		t.Fatalf("got %v, %q", err, pids)
	}
	for _, text := range pids {
		pid, _ := strconv.Atoi(text)
		eventually(t, "the end of process "+text, func() bool {
			stat, _ := os.ReadFile("/proc/" + text + "/stat")
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	if _, err := FindShell("/no/such/shell"); err == nil || !strings.Contains(err.Error(), "shellPath") {
		t.Errorf("FindShell: %v", err)
	}
	if _, err := Script("echo \x00", "sh"); err == nil || !strings.Contains(err.Error(), "NUL") {
		t.Errorf("Script: %v", err)
	}
}

func TestChangeEnv(t *testing.T) {
	got := ChangeEnv([]string{"A=1", "AB=2", "C=3"}, []string{"A", "C=4", "D="})
	if want := []string{"AB=2", "C=4", "D="}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
