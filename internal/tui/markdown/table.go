package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/tau/tau/internal/tui/text"
)

// minColumnWidth is the room that a column needs for a grid to be readable.
const minColumnWidth = 6

func (r renderer) table(node *gfm.Table, width int) []string {
	alignments := alignmentsOf(node)
	rows := r.cells(node, len(alignments))
	widths, fits := columnWidths(rows, width-3*len(alignments)-1)
	if !fits {
		return records(rows, width)
	}
	rule := func(left, middle, right string) string {
		parts := make([]string, len(widths))
		for i, w := range widths {
			parts[i] = strings.Repeat("─", w+2)
		}
		return r.Styles.Rule.Apply(left + strings.Join(parts, middle) + right)
	}
	drawn, wrapped := make([][]string, len(rows)), false
	for i, row := range rows {
		drawn[i] = r.row(row, widths, alignments)
		wrapped = wrapped || len(drawn[i]) > 1
	}
	lines := []string{rule("┌", "┬", "┐")}
	for i, row := range drawn {
		// Rows of one line each need no rules to tell them apart.
		if i == 1 || (i > 1 && wrapped) {
			lines = append(lines, rule("├", "┼", "┤"))
		}
		lines = append(lines, row...)
	}
	return append(lines, rule("└", "┴", "┘"))
}

func alignmentsOf(table *gfm.Table) (alignments []gfm.Alignment) {
	for node := range table.FirstChild().Children() {
		if cell, ok := node.(*gfm.TableCell); ok {
			alignments = append(alignments, cell.Alignment)
		}
	}
	return alignments
}

// cells returns the styled text of a table, with the header as its first row.
func (r renderer) cells(table *gfm.Table, columns int) (rows [][]string) {
	nodes := []ast.Node{table.FirstChild()}
	if body := table.FirstChild().NextSibling(); body != nil {
		nodes = slices.AppendSeq(nodes, body.Children())
	}
	style := within(r.base, r.Styles.Bold)
	for _, row := range nodes {
		cells := make([]string, columns)
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(cells); i, cell = i+1, cell.NextSibling() {
			cells[i] = r.inlines(cell, style)
		}
		rows, style = append(rows, cells), r.base
	}
	return rows
}

func (r renderer) row(cells []string, widths []int, alignments []gfm.Alignment) []string {
	columns, height := make([][]string, len(cells)), 0
	for i, cell := range cells {
		columns[i] = text.Wrap(cell, widths[i])
		height = max(height, len(columns[i]))
	}
	bar := r.Styles.Rule.Apply("│")
	lines := make([]string, height)
	for y := range lines {
		lines[y] = bar
		for i, column := range columns {
			cell := ""
			if y < len(column) {
				cell = column[y]
			}
			lines[y] += " " + align(cell, widths[i], alignments[i]) + " " + bar
		}
	}
	return lines
}

func align(cell string, width int, alignment gfm.Alignment) string {
	switch spare := width - text.Width(cell); alignment {
	case gfm.AlignRight:
		cell = text.Spaces(spare) + cell
	case gfm.AlignCenter:
		cell = text.Spaces(spare/2) + cell
	}
	return text.Pad(cell, width)
}

// columnWidths shares out room. Narrow columns get all they need, and the wide ones equal parts of the rest.
func columnWidths(rows [][]string, room int) (widths []int, fits bool) {
	widths = make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			for line := range strings.SplitSeq(cell, "\n") {
				widths[i] = max(widths[i], text.Width(line), 1)
			}
		}
	}
	narrowFirst := make([]int, len(widths))
	for i := range narrowFirst {
		narrowFirst[i] = i
	}
	slices.SortStableFunc(narrowFirst, func(a, b int) int { return widths[a] - widths[b] })
	for done, i := range narrowFirst {
		share := room / (len(widths) - done)
		if share < min(widths[i], minColumnWidth) {
			return nil, false
		}
		widths[i] = min(widths[i], share)
		room -= widths[i]
	}
	return widths, true
}

// records shows a table that is too wide for a grid, with a line for each cell.
func records(rows [][]string, width int) (lines []string) {
	header := rows[0]
	if len(rows) == 1 {
		return text.Wrap(strings.Join(header, " · "), width)
	}
	for _, row := range rows[1:] {
		if lines != nil {
			lines = append(lines, "")
		}
		for i, cell := range row {
			lines = append(lines, text.Wrap(header[i]+": "+cell, width)...)
		}
	}
	return lines
}
