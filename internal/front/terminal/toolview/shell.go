package toolview

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// longCommand is the age at which a command offers the key that makes it a job.
const longCommand = 5 * time.Second

type shellArgs struct {
	Command string  `json:"command"`
	Timeout float64 `json:"timeout"`
}

// shell shows a command in full, since the user must be able to see what ran, and the end of its output.
type shell struct {
	base
	args shellArgs
}

func (v shell) Head(width int) []string {
	prompt := "$ "
	if v.call.Failed() {
		prompt = v.Fg(theme.Error, prompt)
	}
	command := theme.Bold(v.Fg(theme.ToolTitle, cmp.Or(text.Sanitize(v.args.Command), "…")))
	if v.args.Timeout > 0 {
		command += v.Dim(fmt.Sprintf(" (timeout %gs)", v.args.Timeout))
	}
	return look.Hanging(theme.Bold(prompt), command, width)
}

func (v shell) Body(width int) []string {
	rows := Tail(v.Look, v.call.output(), v.limit(tailRows), width, v.Style(theme.ToolOutput))
	if last := len(rows) - 1; v.call.Failed() && last >= 0 {
		// It says how the command ended. Among 256 colours the panel is too dark to be red.
		rows[last] = v.Fg(theme.Error, text.Strip(rows[last]))
	}
	if v.call.Running() {
		if elapsed := time.Since(v.call.Started); elapsed >= time.Second {
			line := v.Dim("running for " + look.Duration(elapsed.Truncate(time.Second)))
			if elapsed >= longCommand {
				line += "  " + v.Hint("app.command.yield", "go on without it")
			}
			rows = append(rows, text.Wrap(line, width)...)
		}
	} else if v.call.Duration >= time.Second {
		rows = append(rows, text.Wrap(v.Dim("took "+look.Duration(v.call.Duration)), width)...)
	}
	return look.Spaced(rows)
}
