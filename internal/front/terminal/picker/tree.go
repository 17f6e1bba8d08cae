package picker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/session"
)

// TreeSource is what the picker of /tree shows and changes.
type TreeSource struct {
	Roots []*session.Node
	Leaf  *session.Entry
	// Selected is the entry to start on, if not the leaf.
	Selected *session.Entry
	SetLabel func(id, label string) error
	Copy     func(text string)
}

type tree struct {
	*dialog.Picker[treeRow]
	look       *look.Look
	source     TreeSource
	outline    *outline
	labelTimes bool
	// continuing says that another layout is due, and closed that none is needed.
	continuing, closed bool
}

// Tree returns the picker of /tree.
func Tree(l *look.Look, source TreeSource, done dialog.Done[*session.Entry]) dialog.Dialog {
	t := &tree{look: l, source: source, outline: newOutline(source.Roots, source.Leaf, l.Settings.TreeFilterMode)}
	t.Picker = dialog.NewPicker(l, nil, dialog.Spec[treeRow]{
		Heading: dialog.Heading{Title: "Session tree"},
		Row:     t.row,
		Search:  t.search,
		Note:    t.note,
		Verb:    "go there",
		Hints: []string{
			l.Hint("app.tree.filter.cycleForward", "filter"), l.Hint("app.tree.editLabel", "label"), l.Hint("app.message.copy", "copy"),
			l.Hint("app.tree.foldOrUp", "fold"), l.Hint("app.tree.unfoldOrDown", "unfold"),
		},
		Rows:  20,
		OnKey: t.key,
		Done: func(row treeRow, ok bool) {
			switch t.closed = ok || t.Query() == ""; {
			case ok:
				done(row.Entry, true)
			case t.closed:
				done.Cancel()
			default:
				t.change(func() { t.SetQuery("") })
			}
		},
	})
	if source.Selected == nil {
		source.Selected = source.Leaf
	}
	t.selectNear(source.Selected)
	return t
}

// search lays the tree out. A large one is read between frames, and its rows come as they are found.
func (t *tree) search(_ []treeRow, query string) []treeRow {
	rows := t.outline.rows(query)
	if t.outline.unfinished && !t.continuing {
		t.continuing = true
		t.look.Host.Post(func() {
			if t.continuing = false; !t.closed {
				selected, _ := t.Selected()
				t.SetItems(nil)
				t.Select(func(row treeRow) bool { return row.Node == selected.Node })
			}
		})
	}
	return rows
}

func (t *tree) note() string {
	if t.outline.unfinished {
		return t.look.Muted("reading…")
	}
	return t.look.Muted("showing " + t.outline.filter)
}

// selectNear selects an entry, or the nearest one before it that is listed.
func (t *tree) selectNear(entry *session.Entry) {
	listed := make(map[*session.Entry]int, len(t.Shown()))
	for i, row := range t.Shown() {
		listed[row.Entry] = i
	}
	for ; entry != nil; entry = entry.Parent() {
		if i, ok := listed[entry]; ok {
			t.MoveTo(i)
			return
		}
	}
}

// change lists the tree again after an edit, and keeps the selection where it was.
func (t *tree) change(edit func()) {
	selected := t.source.Leaf
	if row, ok := t.Selected(); ok {
		selected = row.Entry
	}
	edit()
	t.SetItems(nil)
	t.selectNear(selected)
}

func (t *tree) row(row treeRow, selected bool, width int) string {
	l := t.look
	// Deep in a tree, the left of the guide lines gives way to the text.
	guide := []rune(row.guide)
	line := l.Dim(string(guide[max(len(guide)-width/2, 0):]))
	switch {
	case t.outline.folded[row.Entry]:
		line += l.Accent("+ ")
	case t.outline.active[row.Entry]:
		line += l.Accent("• ")
	default:
		line += "  "
	}
	if row.Label != "" {
		line += l.Fg(theme.Warning, "["+text.OneLine(row.Label)+"] ")
		if t.labelTimes {
			line += l.Dim(row.LabelTime.Local().Format("Jan 2 15:04 "))
		}
	}
	gist := t.outline.gist(row.Entry)
	said := cmp.Or(gist.text, l.Dim("(no text)"))
	if gist.color == theme.Dim {
		said = l.Muted(said)
	}
	if line += l.Fg(gist.color, text.OneLine(gist.kind)+": ") + said; selected {
		return theme.Bold(line)
	}
	return line
}

func (t *tree) key(data string) bool {
	if filter := t.filterFor(data); filter != "" {
		t.change(func() { t.outline.filter = filter })
		return true
	}
	row, ok := t.Selected()
	switch bound := func(action string) bool { return t.look.Keys.Matches(data, action) }; {
	case !ok:
		return false
	case bound("app.tree.foldOrUp"):
		t.fold(row)
	case bound("app.tree.unfoldOrDown"):
		t.unfold(row)
	case keys.Matches(data, "left"):
		t.Page(-1)
	case keys.Matches(data, "right"):
		t.Page(1)
	case bound("app.message.copy"):
		t.source.Copy(TextOf(row.Entry.Message()))
	case bound("app.tree.editLabel"):
		t.editLabel(row.Node)
	case bound("app.tree.toggleLabelTimestamp"):
		t.labelTimes = !t.labelTimes
	default:
		return false
	}
	return true
}

// filterFor returns the filter that a key asks for, or "". A filter's own key turns it off again.
func (t *tree) filterFor(data string) string {
	filters := []string{filterDefault, filterNoTools, filterUser, filterLabeled, filterAll}
	current := max(slices.Index(filters, t.outline.filter), 0)
	for i, action := range []string{"default", "noTools", "userOnly", "labeledOnly", "all", "cycleForward", "cycleBackward"} {
		switch {
		case !t.look.Keys.Matches(data, "app.tree.filter."+action):
		case action == "cycleForward":
			return filters[(current+1)%len(filters)]
		case action == "cycleBackward":
			return filters[(current+len(filters)-1)%len(filters)]
		case i == current:
			return filterDefault
		default:
			return filters[i]
		}
	}
	return ""
}

// fold closes the branch that starts at row, or else goes to the start of the branch above.
func (t *tree) fold(row treeRow) {
	if row.startsBranch && len(row.Children) > 0 && !t.outline.folded[row.Entry] {
		t.change(func() { t.outline.folded[row.Entry] = true })
		return
	}
	i := t.Cursor() - 1
	for i > 0 && !t.Shown()[i].startsBranch {
		i--
	}
	t.MoveTo(i)
}

// unfold opens the branch that starts at row, or else goes to the start of the branch below.
func (t *tree) unfold(row treeRow) {
	if t.outline.folded[row.Entry] {
		t.change(func() { delete(t.outline.folded, row.Entry) })
		return
	}
	i := t.Cursor() + 1
	for i < len(t.Shown()) && !t.Shown()[i].startsBranch {
		i++
	}
	t.MoveTo(i)
}

func (t *tree) editLabel(node *session.Node) {
	question := dialog.Question{Heading: dialog.Heading{Title: "Label the entry"}, Value: node.Label, Placeholder: "empty for no label"}
	t.Open(dialog.Input(t.look, question, func(label string, ok bool) {
		if t.Open(nil); !ok {
			return
		}
		label = strings.TrimSpace(label)
		err := t.source.SetLabel(node.Entry.ID(), label)
		if t.Report(err); err == nil {
			delete(t.outline.matches, node.Entry)
			t.change(func() { node.Label, node.LabelTime = label, time.Now() })
		}
	}))
}
