package compact

import (
	"cmp"
	"math"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

// usualReserve is the default of [Settings.ReserveTokens].
const usualReserve = 16384

// Settings are the user's settings for one model.
type Settings struct {
	Enabled          bool `json:"enabled"`
	ReserveTokens    int  `json:"reserveTokens"`
	KeepRecentTokens int  `json:"keepRecentTokens"`
}

// Due reports whether a context of tokens should be compacted before the next request.
func (s Settings) Due(tokens, window int) bool {
	return s.Enabled && window > 0 && tokens > s.threshold(window)
}

// threshold shrinks a reserve of the usual size for small windows, which it would otherwise fill.
func (s Settings) threshold(window int) int {
	if s.ReserveTokens <= usualReserve && s.ReserveTokens > window/2 {
		return window - window/4
	}
	return window - s.ReserveTokens
}

// keep returns how many tokens stay: few enough to end up well below the threshold.
func (s Settings) keep(window int) int {
	if limit := s.threshold(window) / 2; limit > 0 {
		return min(s.KeepRecentTokens, limit)
	}
	return s.KeepRecentTokens
}

// Preparation says what a compaction will do. Its JSON is Pi's
// CompactionPreparation, with arrays for the sets in fileOps.
type Preparation struct {
	// FirstKeptEntryID is "" if nothing is kept.
	FirstKeptEntryID string `json:"firstKeptEntryId"`
	// Messages are the whole turns before the cut.
	Messages ai.Messages `json:"messagesToSummarize"`
	// TurnPrefix is the start of the turn that the cut falls in, if SplitTurn.
	TurnPrefix      ai.Messages `json:"turnPrefixMessages"`
	SplitTurn       bool        `json:"isSplitTurn"`
	TokensBefore    int         `json:"tokensBefore"`
	PreviousSummary string      `json:"previousSummary,omitempty"`
	Files           FileOps     `json:"fileOps"`
	Settings        Settings    `json:"settings"`
}

// Prepare chooses the cut for a model with a window of so many tokens. It
// returns nil if there is nothing before the part that should stay.
func Prepare(c session.Context, settings Settings, window int) *Preparation {
	return prepare(c, settings, window, cmp.Or(window, math.MaxInt))
}

// PrepareAfterOverflow is [Prepare] for a context that a provider has refused.
// The server's window may be far smaller than the declared one, so at most half stays.
func PrepareAfterOverflow(c session.Context, settings Settings, window int) *Preparation {
	conversation := slices.DeleteFunc(slices.Clone(c.Messages), func(m ai.Message) bool { return m.Role() == "system" })
	return prepare(c, settings, window, min(cmp.Or(window, math.MaxInt), Tokens(conversation...)/2))
}

func prepare(c session.Context, settings Settings, window, limit int) *Preparation {
	p := &Preparation{Settings: settings}
	p.TokensBefore, _ = ContextTokens(c)
	var messages []ai.Message
	var sources []*session.Entry
	for i, message := range c.Messages {
		if summary, ok := message.(*ai.CompactionSummaryMessage); ok {
			p.PreviousSummary = summary.Summary
			p.Files.addSummary(c.Sources[i])
		} else if message.Role() != "system" {
			messages, sources = append(messages, message), append(sources, c.Sources[i])
		}
	}
	cut := cutWithin(messages, cutPoint(messages, settings.keep(window)), limit)
	if cut == 0 {
		return nil
	}
	turn := cut
	if cut < len(messages) {
		p.FirstKeptEntryID = sources[cut].ID()
		turn = turnStart(messages, cut)
	}
	p.Messages, p.TurnPrefix, p.SplitTurn = messages[:turn:turn], messages[turn:cut:cut], turn < cut
	for i, message := range messages[:cut] {
		p.Files.addMessage(message)
		p.Files.addSummary(sources[i])
	}
	return p
}

// cutPoint returns the index of the first message to keep: the first place to
// cut within the last keep tokens or, if they have none, the last before them.
func cutPoint(messages []ai.Message, keep int) int {
	cut, kept := -1, 0
	inBatch := false // between a reply's tool calls and their last result
	for i, message := range slices.Backward(messages) {
		switch message.Role() {
		case "toolResult":
			inBatch = true
		case "assistant", "user":
			inBatch = false
		}
		if kept >= keep && cut >= 0 {
			return cut
		}
		kept += Tokens(message)
		if !inBatch {
			cut = i
		}
	}
	return 0
}

// cutWithin moves a cut forward until at most limit tokens follow it. That may
// be the end, but a message of the user's that still awaits its reply always stays.
func cutWithin(messages []ai.Message, cut, limit int) int {
	for kept := Tokens(messages[cut:]...); kept > limit; {
		next := cut + 1
		for i := next; i < len(messages) && messages[i].Role() != "assistant" && messages[i].Role() != "user"; i++ {
			if messages[i].Role() == "toolResult" {
				next = i + 1
			}
		}
		if messages[cut].Role() == "user" && !slices.ContainsFunc(messages[next:], isSpeech) {
			break
		}
		kept, cut = kept-Tokens(messages[cut:next]...), next
	}
	return cut
}

func isSpeech(message ai.Message) bool {
	reply, ok := message.(*ai.AssistantMessage)
	return ok && !reply.Failed() || message.Role() == "user"
}

// turnStart returns the index of the message that began the turn of
// messages[cut], or cut if that is before all of them.
func turnStart(messages []ai.Message, cut int) int {
	for i, message := range slices.Backward(messages[:cut+1]) {
		if role := message.Role(); role != "assistant" && role != "toolResult" {
			return i
		}
	}
	return cut
}
