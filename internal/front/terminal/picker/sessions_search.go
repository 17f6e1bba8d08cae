package picker

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/fuzzy"
	"github.com/tau/tau/session"
)

type sessionOrder int

const (
	threaded sessionOrder = iota // forks under their origin; by match while searching
	recent
	byMatch
	sessionOrders
)

func (o sessionOrder) String() string { return [...]string{"threaded", "recent", "best match"}[o] }

// stored is a session in the list, made ready for a search at every key.
type stored struct {
	*session.Info
	// name belongs to the screen's goroutine. The rest never changes.
	name, opening string
	// known is the text that the listing has, in lower case.
	known string
}

// sessionsWithText is for how many of the latest sessions the start of the conversation stays in memory.
const sessionsWithText = 2000

func newStored(info *session.Info, withText bool) *stored {
	if !withText {
		info.Text = ""
	}
	known := strings.ToLower(strings.Join([]string{info.Header.ID, info.Header.CWD, info.Text}, " "))
	opening := look.Excerpt(info.FirstMessage)
	info.Text, info.FirstMessage = "", ""
	return &stored{Info: info, name: info.Name, opening: opening, known: known}
}

func (s *stored) title() string { return cmp.Or(s.name, s.opening, "(no messages)") }

// sessionSearch matches sessions against what the user typed. What a listing
// holds of each is searched at once, and the rest of their files in the background.
type sessionSearch struct {
	typed string
	// A search is a regular expression, or words and quoted phrases that must all occur.
	expression     *regexp.Regexp
	words, phrases []string
	// inFile has the sessions in whose files the search has been found so far.
	inFile map[string]bool
}

func newSessionSearch(typed string) *sessionSearch {
	s := &sessionSearch{typed: typed, inFile: map[string]bool{}}
	if pattern, ok := strings.CutPrefix(typed, "re:"); ok {
		var err error
		if s.expression, err = regexp.Compile("(?i)" + pattern); err != nil { // as it is while being typed
			s.expression = regexp.MustCompile("(?i)" + regexp.QuoteMeta(pattern))
		}
		return s
	}
	for i, part := range strings.Split(strings.ToLower(typed), `"`) {
		if i%2 == 1 {
			s.phrases = append(s.phrases, part)
		} else {
			s.words = append(s.words, strings.Fields(part)...)
		}
	}
	return s
}

func (s *sessionSearch) isEmpty() bool { return strings.TrimSpace(s.typed) == "" }

// arrange filters and orders sessions, which come latest first.
func (s *sessionSearch) arrange(rows []sessionRow, order sessionOrder) []sessionRow {
	if s.isEmpty() && order == threaded {
		return thread(rows)
	} else if s.isEmpty() {
		return rows
	}
	var found []sessionRow
	scores := map[*stored]float64{}
	for _, row := range rows {
		if score, ok := s.score(row.stored); ok {
			found, scores[row.stored] = append(found, row), score
		}
	}
	if order != recent {
		slices.SortStableFunc(found, func(a, b sessionRow) int { return cmp.Compare(scores[a.stored], scores[b.stored]) })
	}
	return found
}

// score is low for a good match. Words may match the title loosely, but the conversation only exactly.
func (s *sessionSearch) score(one *stored) (score float64, ok bool) {
	const inConversation, titleLength = 1e6, 80
	title := one.title()
	title = title[:min(len(title), titleLength)]
	if s.expression != nil { // too slow to run over more here
		return 0, s.inFile[one.Path] || s.expression.MatchString(title)
	}
	if score, ok := fuzzy.Query(s.words).Score(title); ok && hasAll(s.phrases, strings.ToLower(one.name), one.known) {
		return score, true
	}
	return inConversation, s.inFile[one.Path] || s.isKnown(one, strings.ToLower(one.name))
}

func (s *sessionSearch) isKnown(one *stored, lowerName string) bool {
	return hasAll(s.phrases, lowerName, one.known) && hasAll(s.words, lowerName, one.known)
}

func hasAll(parts []string, name, known string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(name, part) && !strings.Contains(known, part) })
}

// readFiles reports the sessions that match in what score does not see. It reports
// them in batches, because each report makes the screen arrange the whole list.
func (s *sessionSearch) readFiles(ctx context.Context, all []*stored, report func(paths []string)) {
	const batchTime = 200 * time.Millisecond
	var found []string
	var reported time.Time
	for i, one := range all {
		switch {
		case ctx.Err() != nil:
			return
		case s.expression == nil && s.isKnown(one, ""):
		case s.expression != nil && s.expression.MatchString(one.known), s.occursIn(ctx, one.Path):
			found = append(found, one.Path)
		}
		if found != nil && (i == len(all)-1 || time.Since(reported) > batchTime) {
			report(found)
			found, reported = nil, time.Now()
		}
	}
}

// occursIn reads a session's file until it has seen all that is searched for. Any goroutine may call it.
func (s *sessionSearch) occursIn(ctx context.Context, path string) (found bool) {
	missing := slices.Concat(s.words, s.phrases)
	_ = session.ReadText(path, func(said string) bool { // a file that cannot be read matches nothing
		if s.expression != nil {
			found = s.expression.MatchString(said)
		} else {
			said = strings.ToLower(said)
			missing = slices.DeleteFunc(missing, func(part string) bool { return strings.Contains(said, part) })
			found = len(missing) == 0
		}
		return !found && ctx.Err() == nil
	})
	return found
}

// thread lists each fork under the session that it came from. A family is as recent as its latest member.
func thread(rows []sessionRow) []sessionRow {
	byPath, children := map[string]sessionRow{}, map[string][]sessionRow{}
	for _, row := range rows {
		byPath[row.Path] = row
		children[row.Header.ParentSession] = append(children[row.Header.ParentSession], row)
	}
	var listed []sessionRow
	seen := map[string]bool{}
	var add func(row sessionRow, depth int)
	add = func(row sessionRow, depth int) {
		if seen[row.Path] {
			return
		}
		seen[row.Path] = true
		listed = append(listed, sessionRow{row.stored, depth})
		for _, child := range children[row.Path] {
			add(child, depth+1)
		}
	}
	for _, row := range rows {
		for range len(rows) { // bounded, in case files name each other
			parent, ok := byPath[row.Header.ParentSession]
			if !ok || seen[row.Path] {
				break
			}
			row = parent
		}
		add(row, 0)
	}
	return listed
}
