package web

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/session"
)

// The picture's measures in pixels. The style sheet gives the rows beside it the same height.
const (
	rowHeight = 44
	laneWidth = 18
)

// maxTreeRows is how many of the latest turns the picture shows.
const maxTreeRows = 1000

// treePicture is a session drawn like a graph of commits: a row for each turn, a lane for each branch.
type treePicture struct {
	Rows          []*treeRow
	Width, Height int
	Hidden        int // earlier turns
}

type treeRow struct {
	ID, Who, Text, Label string
	Dropped              bool
	Active, Current      bool // on the current branch; its end
	X, Y                 int
	Edge                 string // the SVG path from the row's parent

	entry        *session.Entry
	parent, heir *treeRow // heir is the child that stays in the lane
	index, lane  int
}

func (s *Server) tree(c call, sess *live.Session) error {
	return s.showSession(c, sess, "tree", func(page *sessionPage, store *session.Session) error {
		page.Tree = drawTree(store)
		return nil
	})
}

func drawTree(store *session.Session) treePicture {
	rows := turns(store)
	picture := treePicture{Hidden: max(0, len(rows)-maxTreeRows)}
	picture.Rows = rows[picture.Hidden:]
	picture.Width, picture.Height = assignLanes(rows)*laneWidth, len(picture.Rows)*rowHeight
	for _, row := range rows {
		row.X, row.Y = row.lane*laneWidth+laneWidth/2, (row.index-picture.Hidden)*rowHeight+rowHeight/2
	}
	omitted := session.Omitted(store.Branch())
	for _, row := range picture.Rows {
		if p := row.parent; p != nil {
			row.ID, row.Who, row.Text, row.Label = row.entry.ID(), speaker(row.entry), excerpt(textOf(row.entry.Message())), store.Label(row.entry.ID())
			row.Dropped = omitted[row.ID]
			row.Edge = fmt.Sprintf("M%d %dc0 %d %d %d %d %dV%d", p.X, p.Y, rowHeight/2, row.X-p.X, rowHeight/4, row.X-p.X, rowHeight*3/4, row.Y)
		}
	}
	return picture
}

func speaker(e *session.Entry) string {
	switch e.Role() {
	case "user":
		return "You"
	case "assistant":
		return "Tau"
	case "toolResult":
		return "Tool"
	case "bashExecution":
		return "Shell"
	}
	return "Summary"
}

// turns returns a row for each place worth going to, oldest first. Within a
// run of tool calls that is only a result at which the conversation stopped,
// and of failed attempts only the last.
func turns(store *session.Session) []*treeRow {
	previous := map[*session.Entry]*session.Entry{} // the nearest step at or above an entry
	midRun := map[*session.Entry]bool{}
	for _, e := range store.Entries() {
		if previous[e] = previous[e.Parent()]; !isStep(e) {
			continue
		}
		if above := previous[e]; above != nil && (e.Role() == "toolResult" || (e.Role() == "assistant" && (above.Role() == "toolResult" || above.Role() == "assistant" && isFailure(above)))) {
			midRun[above] = true
		}
		previous[e] = e
	}
	rows := []*treeRow{{}} // the start, from which every root hangs
	nearest := map[*session.Entry]*treeRow{nil: rows[0]}
	for _, e := range store.Entries() {
		if nearest[e] = cmp.Or(nearest[e.Parent()], rows[0]); isStep(e) && !midRun[e] {
			row := &treeRow{entry: e, parent: nearest[e], index: len(rows)}
			nearest[e], rows = row, append(rows, row)
		}
	}
	for row := nearest[store.Leaf()]; row != nil; row = row.parent {
		row.Active, row.Current = true, row == nearest[store.Leaf()]
	}
	return rows
}

func isStep(e *session.Entry) bool {
	return isSpeech(e) || e.Role() == "toolResult" || e.Role() == "bashExecution" || e.Type() == session.TypeCompaction || e.Type() == session.TypeBranchSummary
}

// assignLanes keeps the current branch in the first lane, gives each other the
// leftmost that is free for its whole length, and returns the number of lanes.
func assignLanes(rows []*treeRow) int {
	for _, row := range rows {
		if p := row.parent; p != nil && p.heir == nil && !p.Active {
			p.heir = row
		}
	}
	ends := []int{len(rows)} // by lane, the last row that it is taken for
	for _, row := range rows {
		switch p := row.parent; {
		case row.Active:
		case p.heir == row:
			row.lane = p.lane
		default:
			last := row
			for last.heir != nil {
				last = last.heir
			}
			if row.lane = slices.IndexFunc(ends, func(end int) bool { return end <= p.index }); row.lane < 0 {
				row.lane, ends = len(ends), append(ends, 0)
			}
			ends[row.lane] = last.index
		}
	}
	return len(ends)
}
