package supervise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/conversation/outline"
	"github.com/tau/tau/internal/toolkit/jobs"
)

const (
	longestCycle = 6 // in turns
	tellAtRound  = 3
	stopAtRound  = 8
	mostNotes    = 3   // with no new turn between them
	maxQuoted    = 200 // the bytes of the longest result that a note quotes
)

// A brake finds the turns that repeat, alone or in a short cycle. Two turns are
// the same if their calls and the results of those are, so polling whose results change is no loop.
type brake struct {
	recent []step // the latest turns, oldest first
	// matches[n] counts the latest turns in a row that are the same as the one n turns before them.
	matches [longestCycle + 1]int
	// notes counts those since the last turn that was new. A model may answer each
	// note with another call that it has made before, and so never reach stopAtRound.
	notes int
}

// step is what the brake keeps of a turn.
type step struct {
	hash    string
	tools   []string
	failing bool   // every result is an error
	result  string // the text of a short result
}

// A loop is a cycle of turns that has just come round again. The zero value stands for none.
type loop struct {
	rounds, calls int
	tools         []string
	failing       bool
	result        string // the text of a short result
}

// add takes the next turn, and returns the loop that it completes a round of.
func (b *brake) add(turn *agent.TurnEnd) loop {
	next := stepOf(turn)
	if !slices.ContainsFunc(b.recent, func(s step) bool { return s.hash == next.hash }) {
		b.notes = 0
	}
	for n := 1; n <= len(b.recent); n++ {
		if b.matches[n]++; b.recent[len(b.recent)-n].hash != next.hash {
			b.matches[n] = 0
		}
	}
	b.recent = append(b.recent[max(0, len(b.recent)+1-longestCycle):], next)
	// The cycle with the most rounds counts, so A A A A is not also two rounds of A A.
	length := 1
	for n := 2; n <= longestCycle; n++ {
		if b.matches[n]/n > b.matches[length]/length {
			length = n
		}
	}
	if b.matches[length] == 0 || b.matches[length]%length != 0 {
		return loop{}
	}
	found := loop{rounds: b.matches[length]/length + 1, failing: true, result: next.result}
	for _, s := range b.recent[len(b.recent)-length:] {
		found.calls, found.tools, found.failing = found.calls+len(s.tools), append(found.tools, s.tools...), found.failing && s.failing
	}
	return found
}

// worthTelling picks every other round, which leaves the model a try after each note.
func (l loop) worthTelling() bool { return l.rounds >= tellAtRound && (l.rounds-tellAtRound)%2 == 0 }

func (l loop) String() string {
	names := strings.Join(slices.Compact(slices.Sorted(slices.Values(l.tools))), ", ")
	if l.calls == 1 {
		return fmt.Sprintf("the same %s call %d times with the same result", names, l.rounds)
	}
	return fmt.Sprintf("the same %d calls (%s) %d times with the same results", l.calls, names, l.rounds)
}

// sentence tells the model of the loop. It quotes a short result, because a
// model that repeats a call has often overlooked what the call returned.
func (l loop) sentence() string {
	if l.calls > 1 || l.result == "" {
		return fmt.Sprintf("You have made %s.", l)
	}
	return fmt.Sprintf("You have made %s: %q.", l, l.result)
}

func stepOf(turn *agent.TurnEnd) step {
	s := step{failing: true}
	var hashes []string
	for i, call := range turn.Message.Content.ToolCalls() {
		result := turn.ToolResults[i]
		hashes = append(hashes, outline.Hash(call.Name+outline.Canonical(call.Arguments)+substance(result)))
		s.tools, s.failing = append(s.tools, call.Name), s.failing && result.IsError
		if text := strings.TrimSpace(result.Content.Text()); len(text) <= maxQuoted {
			s.result = text
		}
	}
	slices.Sort(hashes) // the order of calls in one reply makes no difference
	s.hash = strings.Join(hashes, " ")
	return s
}

// substance returns a result without what is new each time: the path of its saved output, and the job that it became.
func substance(result *ai.ToolResultMessage) string {
	text := result.Content.Text()
	if result.ToolName == "bash" {
		text = jobs.WithoutNote(text)
	}
	var details struct {
		Path string `json:"fullOutputPath"`
	}
	if jsonx.Unmarshal(result.Details, &details) == nil && details.Path != "" {
		text = strings.ReplaceAll(text, details.Path, "")
	}
	for _, image := range result.Content.Images() {
		text += outline.Hash(image.Data)
	}
	return text
}
