package inspect

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/tau/tau/internal/tui/text"
)

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func list(items []string) string { return strings.Join(items, ", ") }

// Share returns how much of the model's window the request takes, from 0 to 1.
func (r *Report) Share() float64 {
	return min(1, float64(r.Tokens)/float64(max(1, r.Model.ContextWindow)))
}

// Bar draws [Report.Share] in so many cells.
func (r *Report) Bar(width int) string {
	filled := max(min(1, width), int(r.Share()*float64(width)+0.5))
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

// Print writes the report as a table that is safe for a terminal. Shorten turns a path into what is shown.
func (r *Report) Print(w io.Writer, shorten func(string) string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s: about %d of %d tokens\n%s %.1f%%\n\n", text.OneLine(r.Model.Ref()), r.Tokens, r.Model.ContextWindow, r.Bar(40), 100*r.Share())
	fmt.Fprintln(table, "  tokens\tkind\tpart\tfrom")
	for _, part := range r.Parts {
		mark := " "
		if part.CacheBreak {
			mark = ">"
		}
		origin := part.Source
		if part.Change != "" && !strings.HasSuffix(part.Change, part.Source) {
			origin += ", " + part.Change
		} else {
			origin = cmp.Or(part.Change, origin)
		}
		fmt.Fprintf(table, "%s %6d\t%s\t%s\t%s\n", mark, part.Tokens, part.Kind, text.OneLine(part.Name), text.OneLine(shorten(origin)))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(table, "\n%s\n", text.OneLine(shorten(note)))
	}
	return table.Flush()
}
