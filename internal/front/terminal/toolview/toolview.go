// Package toolview draws the calls and results of tools. Tools themselves do no drawing.
package toolview

import (
	"encoding/json"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// Call is what is known of one use of a tool.
type Call struct {
	ID, Name string
	// Args is a JSON object. Until ArgsComplete it holds what has arrived.
	Args         json.RawMessage
	ArgsComplete bool
	// Started is when the tool began to run, if it was seen to.
	Started time.Time
	// Result is nil until the tool reports something, and partial until Done.
	Result   *agent.Result
	Done     bool
	Duration time.Duration
	Expanded bool
}

// Failed reports whether the call ended in an error.
func (c Call) Failed() bool { return c.Result != nil && c.Result.IsError }

// Running reports whether the tool is at work.
func (c Call) Running() bool { return !c.Done && !c.Started.IsZero() }

func (c Call) output() string {
	if c.Result == nil {
		return ""
	}
	return c.Result.Content.Text()
}

// A View draws one call in two parts, which an extension may replace separately.
type View interface {
	// Head says what was asked for.
	Head(width int) []string
	// Body shows what came of it.
	Body(width int) []string
}

// For returns the view of a call.
func For(l *look.Look, call Call) View {
	b := base{l, call}
	switch call.Name {
	case "read":
		return read{b, decode[readArgs](call.Args)}
	case "write":
		return write{b, decode[writeArgs](call.Args)}
	case "edit":
		return edit{b, decode[fileArgs](call.Args)}
	case "bash", "powershell":
		return shell{b, decode[shellArgs](call.Args)}
	case "grep", "find", "ls":
		return search{b, decode[searchArgs](call.Args)}
	case "codemode":
		return script{b, decode[scriptArgs](call.Args)}
	}
	return generic{b}
}

// decode reads what it can. Arguments that a view cannot read get an error from the tool, which is shown.
func decode[T any](data json.RawMessage) (value T) {
	_ = jsonx.Unmarshal(data, &value)
	return value
}

// base is what the views have in common.
type base struct {
	*look.Look
	call Call
}

// How many rows a collapsed view shows.
const (
	headRows = 10
	tailRows = 5
	diffRows = 40
)

func (b base) title(name string) string { return theme.Bold(b.Fg(theme.ToolTitle, text.OneLine(name))) }

func (b base) path(path string) string {
	if path == "" {
		return b.Dim("…")
	}
	return b.Accent(b.Path(path))
}

// limit returns the rows that the view may take, given those of its collapsed form.
func (b base) limit(rows int) int {
	if b.call.Expanded {
		return Unlimited
	}
	return rows
}

// plainBody shows the start of the result's text.
func (b base) plainBody(width int) []string {
	color := theme.ToolOutput
	if b.call.Failed() {
		color = theme.Error
	}
	return look.Spaced(Head(b.Look, b.call.output(), b.limit(headRows), width, b.Style(color)))
}

// generic shows a tool that has no view of its own.
type generic struct{ base }

func (v generic) Head(width int) []string {
	head := v.title(v.call.Name) + " "
	if args := string(v.call.Args); args != "{}" && v.call.Expanded {
		return text.Wrap(head+v.Muted(text.Sanitize(args)), width)
	} else if args != "{}" {
		head += v.Muted(look.Excerpt(args))
	}
	return []string{text.Truncate(head, width, "…")}
}

func (v generic) Body(width int) []string { return v.plainBody(width) }
