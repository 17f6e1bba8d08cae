package picker

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tau/tau/internal/tui/fuzzy"
)

type sessionOrder int

const (
	threaded sessionOrder = iota // forks under their origin; by match while searching
	recent
	byMatch
	sessionOrders
)

func (o sessionOrder) String() string { return [...]string{"threaded", "recent", "best match"}[o] }

// arrange searches and orders sessions, which come latest first.
func arrange(rows []sessionRow, query string, order sessionOrder) []sessionRow {
	if strings.TrimSpace(query) == "" {
		if order == threaded {
			return thread(rows)
		}
		return rows
	}
	match, scores := sessionMatcher(query), map[string]float64{}
	found := slices.DeleteFunc(slices.Clone(rows), func(row sessionRow) bool {
		score, ok := match(row)
		scores[row.Path] = score
		return !ok
	})
	if order != recent {
		slices.SortStableFunc(found, func(a, b sessionRow) int { return cmp.Compare(scores[a.Path], scores[b.Path]) })
	}
	return found
}

// sessionMatcher reads a search: "re:" and a regular expression, or words and "quoted
// phrases". A word may match the title loosely, or the conversation exactly. Low scores are best.
func sessionMatcher(query string) func(sessionRow) (score float64, ok bool) {
	const inConversation = 1e6
	everything := func(row sessionRow) string {
		return strings.Join([]string{row.Name, row.FirstMessage, row.Header.ID, row.Header.CWD, row.Text}, " ")
	}
	if pattern, isPattern := strings.CutPrefix(query, "re:"); isPattern {
		expression, err := regexp.Compile("(?i)" + pattern) // unfinished while it is being typed
		return func(row sessionRow) (float64, bool) { return 0, err == nil && expression.MatchString(everything(row)) }
	}
	var words, phrases []string
	for i, part := range strings.Split(strings.ToLower(query), `"`) {
		if i%2 == 1 {
			phrases = append(phrases, part)
		} else {
			words = append(words, strings.Fields(part)...)
		}
	}
	return func(row sessionRow) (float64, bool) {
		all, title := everything(row), titleOf(row.Info)
		if !containsAll(all, phrases) {
			return 0, false
		}
		if score, ok := fuzzy.Query(words).Score(title[:min(len(title), 80)]); ok {
			return score, true
		}
		return inConversation, containsAll(all, words)
	}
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
		listed = append(listed, sessionRow{row.Info, depth})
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
