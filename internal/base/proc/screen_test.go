package proc

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestOutputIsWhatATerminalWouldLeave(t *testing.T) {
	var bar strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&bar, "\r\x1b[32m%d é\x1b[0m", i)
	}
	for name, test := range map[string]struct{ input, want string }{
		"plain":            {"a\tb\n\ncafé", "a\tb\n\ncafé"},
		"colours and link": {"\x1b[1;31mred\x1b[m \x1b]8;;http://x\x1b\\link\x1b]8;;\a\x1b(B\a\n", "red link\n"},
		"progress":         {"start\n" + bar.String() + "\nend\n", "start\n19999 é\nend\n"},
		"line ends":        {"one\r\ntwo\r\r\nlast\r", "one\ntwo\nlast"},
		"drawn over":       {"██████ 60%\r✓ ok", "✓ ok██ 60%"},
		"erased":           {"a long line\r\x1b[Kshort\nspin\x1b[2K\x1b[1Gdone\n", "short\ndone\n"},
		"backspaces":       {"wait |\b/\b-\bok\n\b\bx", "wait ok\nx"},
		"several bars":     {"a 1%\nb 1%\n\x1b[2A\x1b[2Ka 100%\n\x1b[2Kb 100%\nend", "a 100%\nb 100%\nend"},
		"up and down":      {"a 1\nb 1\n\x1b[2A\ra 2\r\x1b[2Bend", "a 2\nb 1\nend"},
		"redrawn below":    {"kept\n1\n2\n\x1b[2F\x1b[J3\n", "kept\n3\n"},
		"cleared":          {"error\n\x1b[H\x1b[2Jagain\n", "error\nagain\n"},
		"columns":          {"a\x1b[3Cb\x1b[99999999999999999999A\x1b[2Dc", "a  cb"},
		"broken sequence":  {"\x1b]never ended\nnext", "\nnext"},
	} {
		for _, step := range []int{1, 7, len(test.input)} {
			output := &Output{MaxLines: 100, MaxBytes: 1000, Terminal: true}
			for rest := test.input; rest != ""; rest = rest[min(step, len(rest)):] {
				fmt.Fprint(output, rest[:min(step, len(rest))])
			}
			live := output.Tail()
			if output.Close(); live.Text != test.want || output.Tail() != live {
				t.Errorf("%s, in writes of %d: got %q, then %+v", name, step, live.Text, output.Tail())
			}
		}
	}
}

func TestALogIsBoundedAndKeepsItsEnd(t *testing.T) {
	log, err := NewLog(t.TempDir(), "seen\n1%")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	fmt.Fprint(log, "\r100%\n")
	if text, whole := log.Unread(100); text != "100%\n" || !whole {
		t.Errorf("unread: %q, %v", text, whole)
	}
	for i := range 20_000 {
		fmt.Fprintf(log, "%01000d\n", i)
	}
	if text, whole := log.Unread(1500); text != fmt.Sprintf("%01000d\n", 19_999) || whole {
		t.Errorf("unread: %d bytes, %v", len(text), whole)
	}
	data, _ := os.ReadFile(log.Path())
	lines := strings.Fields(strings.TrimPrefix(string(data), droppedNote))
	if len(data) > maxLog+2*screenSize || !strings.HasPrefix(string(data), droppedNote) || lines[0] != fmt.Sprintf("%01000d", 20_000-len(lines)) {
		t.Errorf("the log has %d bytes, and starts with %.60q", len(data), data)
	}
}
