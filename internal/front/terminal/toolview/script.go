package toolview

import (
	"fmt"
	"strings"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

type scriptArgs struct {
	Code string `json:"code"`
}

type scriptDetails struct {
	Calls []struct {
		Name   string `json:"name"`
		Args   string `json:"args"`
		Status string `json:"status"`
	} `json:"calls"`
}

// script shows codemode: the code, the calls that it has made, and what it printed.
type script struct {
	base
	args scriptArgs
}

func (v script) Head(width int) []string {
	path := "script.js"
	if v.call.Expanded && !v.call.ArgsComplete {
		path = "" // as for a file that is being written
	}
	return append([]string{v.title("codemode")}, v.code(v.args.Code, path, v.limit(headRows), width)...)
}

func (v script) Body(width int) []string {
	if v.call.Result == nil {
		return nil
	}
	output, color := v.call.output(), theme.ToolOutput
	if _, printed, found := strings.Cut(output, "\nOutput:\n"); found {
		output = strings.TrimLeft(printed, "\n")
	}
	if v.call.Failed() {
		color = theme.Error
	}
	return append(look.Spaced(v.calls(width)), look.Spaced(Head(v.Look, output, v.limit(headRows), width, v.Style(color)))...)
}

func (v script) calls(width int) (rows []string) {
	calls := decode[scriptDetails](v.call.Result.Details).Calls
	if earlier := len(calls) - tailRows; earlier > 0 && !v.call.Expanded {
		rows, calls = []string{text.Truncate(v.Dim(fmt.Sprintf("… %d earlier", earlier)), width, "…")}, calls[earlier:]
	}
	for _, call := range calls {
		mark := v.Dim("…")
		switch call.Status {
		case "ok":
			mark = v.Fg(theme.Success, "✓")
		case "error":
			mark = v.Fg(theme.Error, "✗")
		}
		rows = append(rows, text.Truncate(mark+" "+text.OneLine(call.Name)+" "+v.Muted(text.OneLine(call.Args)), width, "…"))
	}
	return rows
}
