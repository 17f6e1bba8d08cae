package toolview

import (
	"slices"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/theme"
)

func TestAScriptShowsItsCodeCallsAndOutput(t *testing.T) {
	result := agent.TextResult("Script completed\nWall time 0.1 seconds\nOutput:\n\n42")
	result.Details = []byte(`{"calls": [{"name": "read", "args": "\u001b[2J{}", "status": "ok"}, {"name": "bash", "args": "{}", "status": "error"}]}`)
	view := For(&look.Look{Theme: theme.System(theme.Terminal{})}, Call{Name: "codemode", Args: []byte(`{"code": "a()\nreturn b"}`), ArgsComplete: true, Result: &result, Done: true})
	rows := append(view.Head(40), view.Body(40)...)
	for i, row := range rows {
		rows[i] = ansi.Strip(row)
	}
	if want := []string{"codemode", "a()", "return b", "", "✓ read {}", "✗ bash {}", "", "42"}; !slices.Equal(rows, want) {
		t.Errorf("got %q", rows)
	}
}
