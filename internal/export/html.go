package export

import (
	"bufio"
	"cmp"
	_ "embed" // for the page
	"html/template"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/tau/tau/internal/export/markup"
	"github.com/tau/tau/session"
)

// maxHighlighted is how many bytes of code an export colours. The rest stays plain.
const maxHighlighted = 1 << 20

// garbageRoom is how much garbage an export may leave between two collections. Rendering
// makes many times the session's size in garbage while little stays alive, so without
// this room the collector runs all the time, and takes a quarter of the export's time.
const garbageRoom = 32 << 20

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyles string
)

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(markup.Funcs()).Parse(pageSource))
})

// HTML writes a session as one page without scripts: the current branch, and
// then the others, folded. It holds a few messages in memory at a time.
func HTML(w io.Writer, s *session.Session) error {
	// Memory that is never touched costs nothing, but the collector counts it when it plans its next run.
	defer runtime.KeepAlive(make([]byte, garbageRoom))
	out := bufio.NewWriterSize(w, 64<<10)
	err := page().ExecuteTemplate(out, "start", struct {
		Title  string
		Header session.Header
		Stats  session.Stats
		Styles template.CSS
	}{cmp.Or(s.Name(), "Session"), s.Header(), s.Stats(), template.CSS(markup.Styles + pageStyles)})
	if err != nil {
		return err
	}
	renderer := markup.Renderer{Highlighter: markup.NewHighlighter(maxHighlighted)}
	for i, branch := range branches(s) {
		if err := writeBranch(out, renderer, s, branch, i > 0); err != nil {
			return err
		}
	}
	if err := page().ExecuteTemplate(out, "end", nil); err != nil {
		return err
	}
	return out.Flush()
}

func writeBranch(out io.Writer, renderer markup.Renderer, s *session.Session, branch []*session.Entry, folded bool) error {
	if folded {
		if err := page().ExecuteTemplate(out, "branch", struct {
			First *session.Entry
			From  string
		}{branch[0], lastSpeech(branch[0].Parent()).ID()}); err != nil {
			return err
		}
	}
	if err := writeEntries(out, renderer, s, branch); err != nil {
		return err
	}
	if folded {
		return page().ExecuteTemplate(out, "branch end", nil)
	}
	return nil
}

// lastSpeech returns the nearest entry at or above e that is sure to have an element to link to.
func lastSpeech(e *session.Entry) *session.Entry {
	for e != nil && !isSpeech(e) {
		e = e.Parent()
	}
	return e
}

// branches divides the tree into runs of entries: the current branch, then
// what each other one adds, latest first, if that includes a message.
func branches(s *session.Session) [][]*session.Entry {
	taken := map[*session.Entry]bool{nil: true}
	take := func(e *session.Entry) (run []*session.Entry) {
		for ; !taken[e]; e = e.Parent() {
			taken[e], run = true, append(run, e)
		}
		slices.Reverse(run)
		return run
	}
	runs := [][]*session.Entry{take(s.Leaf())}
	for _, e := range slices.Backward(s.Entries()) {
		if run := take(e); slices.ContainsFunc(run, func(e *session.Entry) bool { return e.Message() != nil }) {
			runs = append(runs, run)
		}
	}
	return runs
}
