package screen

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/term"
)

// printed is a terminal that tells on standard error what is done to it.
type printed struct{}

func (printed) Start(func(term.Event)) error { return nil }
func (p printed) Stop()                      { p.Write("(cooked)") }
func (printed) Size() (int, int)             { return 20, 5 }
func (printed) Write(s string)               { _, _ = os.Stderr.WriteString(s) }

type faultyCompleter struct{ editor.Completer }

func (faultyCompleter) Suggest(context.Context, editor.Draft, bool) editor.Suggestions { panic("boom") }

func TestTheTerminalIsGivenBackBeforeTheProcessDies(t *testing.T) {
	endings := map[string]struct {
		cause  func(*Screen)
		status int
		report string
	}{
		"a panic in completion": {func(s *Screen) {
			e := editor.New(s)
			e.Completer = faultyCompleter{}
			e.HandleInput("\t")
		}, 2, "faultyCompleter.Suggest"},
		"an exit while the screen is stuck": {func(*Screen) {
			go crash.Exit(143)
			time.Sleep(time.Hour)
		}, 143, ""},
	}
	if ending, isChild := endings[os.Getenv("ENDING")]; isChild {
		s := New(printed{}, Fullscreen, Options{})
		s.Post(func() { ending.cause(s) })
		t.Fatal(s.Run(t.Context()))
	}
	for name, ending := range endings {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "ENDING="+name, "GOTRACEBACK=single", "GORACE=report_bugs=0")
		output, _ := child.CombinedOutput()
		_, after, restored := strings.Cut(string(output), "(cooked)\x1b[0m"+wrapOn+fullscreenOff+showCursor)
		if status := child.ProcessState.ExitCode(); !restored || status != ending.status || !strings.Contains(after, ending.report) {
			t.Errorf("%s: status %d after %q", name, status, output)
		}
	}
}
