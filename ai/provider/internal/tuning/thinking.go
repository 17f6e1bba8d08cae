package tuning

import (
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
)

// Thinking is how much a model is asked to reason.
type Thinking struct {
	Level ai.ThinkingLevel
	// Name is the provider's name for Level. It is empty for "off" unless the model maps that.
	Name string
	// Mapped says that Name is from the model's thinkingLevelMap.
	Mapped bool
	// Unsaid says that the model cannot be asked for Level, so the request must not mention it.
	Unsaid bool
	// Open says that the request must say nothing at all of thinking: the model has none, or Tau only guesses how to ask for it.
	Open   bool
	budget int
}

// ThinkingOf returns the request's thinking.
func ThinkingOf(req *ai.Request) Thinking {
	t := Thinking{Level: ai.ThinkingOff}
	if req.Thinking != "" && req.Thinking != ai.ThinkingOff {
		t.Level = req.Model.ClampThinking(req.Thinking)
	}
	if t.On() {
		t.Name = string(t.Level)
	}
	t.Open = !req.Model.Reasoning || req.Model.Guessed.Reasoning && !t.On()
	name, listed := req.Model.ThinkingLevelMap[t.Level]
	if t.Mapped = name != nil && !t.Open; t.Mapped {
		t.Name = *name
	}
	t.Unsaid = t.Open || listed && name == nil || !t.On() && refusedToStop(req)
	t.budget = budget(t.Level, req.ThinkingBudgets)
	return t
}

// refusedToStop reports whether the model has refused a request for no thinking, which catalogues often do not foresee.
func refusedToStop(req *ai.Request) bool {
	return slices.ContainsFunc(req.Messages, func(message ai.Message) bool {
		m, ok := message.(*ai.AssistantMessage)
		return ok && m.Model == req.Model.ID && slices.ContainsFunc(reply.Refusals(m), insistsOnThinking)
	})
}

func insistsOnThinking(refusal string) bool {
	has := func(word string) bool { return strings.Contains(strings.ToLower(refusal), word) }
	return strings.HasPrefix(refusal, "400 ") && (has("'none'") || has("disable") && (has("thinking") || has("reasoning")))
}

// On reports whether the model is to think.
func (t Thinking) On() bool { return t.Level != ai.ThinkingOff }

// Budget returns the tokens to think with, leaving room for an answer within maxTokens if that is not zero.
func (t Thinking) Budget(maxTokens int) int {
	const answerTokens = 1024
	if maxTokens == 0 {
		return t.budget
	}
	return max(min(t.budget, maxTokens-answerTokens), 0)
}

func budget(level ai.ThinkingLevel, custom map[ai.ThinkingLevel]int) int {
	if tokens, ok := custom[level]; ok {
		return tokens
	}
	switch level {
	case ai.ThinkingOff:
		return 0
	case ai.ThinkingMinimal:
		return 1024
	case ai.ThinkingLow:
		return 2048
	case ai.ThinkingMedium:
		return 8192
	case ai.ThinkingHigh:
		return 16384
	default:
		return budget(ai.ThinkingHigh, custom)
	}
}
