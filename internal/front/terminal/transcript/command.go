package transcript

import (
	"fmt"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/front/terminal/toolview"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

const (
	commandRows = 20
	// maxLiveOutput bounds, in bytes, what is kept of a running command's output.
	maxLiveOutput = 64 << 10
)

// Command shows a shell command that the user ran.
type Command struct {
	scene   *scene
	message ai.BashMessage
	done    bool
	fold    fold
	whole   wholeSlot
	tui.Cache
}

// Write adds to the output of a command that is still running.
func (c *Command) Write(output string) {
	all := c.message.Output + output
	c.message.Output = all[max(len(all)-maxLiveOutput, 0):]
	c.Invalidate()
}

// Finish shows how the command ended.
func (c *Command) Finish(message *ai.BashMessage) {
	c.message, c.done = *message, true
	c.Invalidate()
}

// HandleMouse folds or unfolds the output on a click.
func (c *Command) HandleMouse(m tui.Mouse) bool {
	if !c.fold.click(m) {
		return false
	}
	c.Invalidate()
	return true
}

// Render implements [tui.Component].
func (c *Command) Render(width int) []string {
	if c.done {
		if lines, ok := c.whole.render(c.scene, &c.message, width); ok {
			return lines
		}
	}
	return c.Lines(width, func(width int) []string {
		if c.done && c.message.ExitCode != nil && *c.message.ExitCode != 0 {
			return c.scene.Panel(width, theme.ToolErrorBg, theme.Error, c.body)
		}
		return c.scene.Panel(width, theme.ToolPendingBg, theme.BashMode, c.body)
	})
}

func (c *Command) body(width int) []string {
	s, limit := c.scene, commandRows
	if c.fold.state(s.Expanded) {
		limit = toolview.Unlimited
	}
	style := func(part string) string { return theme.Bold(s.Fg(theme.BashMode, part)) }
	lines := look.Hanging(style("$ "), style(text.Sanitize(c.message.Command)), width)
	below := toolview.Tail(s.Look, c.message.Output, limit, width, s.Style(theme.ToolOutput))
	return append(lines, look.Spaced(append(below, look.Wrapped(width, c.notes()...)...))...)
}

func (c *Command) notes() (notes []string) {
	s, m := c.scene, c.message
	switch {
	case !c.done:
	case m.Cancelled:
		notes = append(notes, s.Fg(theme.Warning, "cancelled"))
	case m.ExitCode == nil:
		notes = append(notes, s.Fg(theme.Error, "no exit code"))
	case *m.ExitCode != 0:
		notes = append(notes, s.Fg(theme.Error, fmt.Sprintf("exit code %d", *m.ExitCode)))
	}
	if m.Truncated && m.FullOutputPath != "" {
		notes = append(notes, s.Dim("the whole output is in "+text.OneLine(m.FullOutputPath)))
	}
	if m.ExcludeFromContext {
		notes = append(notes, s.Dim("hidden from the model"))
	}
	return notes
}
