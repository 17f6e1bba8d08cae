package tuning

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tau/tau/ai"
)

// Generation returns the version that follows a family's name in a model id, in
// tenths: 46 for "us.anthropic.claude-opus-4-6-v1". It is zero for another family, or without a version.
func Generation(id, family string) int {
	_, rest, _ := strings.Cut(strings.ToLower(id), family)
	var digits []int
	for word := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune("-._ @:", r) }) {
		if n, err := strconv.Atoi(word); err == nil && len(word) == 1 { // longer numbers are dates
			digits = append(digits, n)
		} else if len(digits) > 0 {
			break
		}
	}
	digits = append(digits, 0, 0)
	return digits[0]*10 + digits[1]
}

// Claude holds how a Claude model takes its settings, at Anthropic or elsewhere. The names are those of models.json.
type Claude struct {
	Adaptive    bool `json:"forceAdaptiveThinking"`
	Temperature bool `json:"supportsTemperature"`
	// Binds says that the model refuses earlier reasoning once anything before
	// it has changed, as compaction or a new tool does, unless asked to drop it.
	Binds        bool `json:"supportsMidConvoEffort"`
	alwaysThinks bool
}

// ClaudeOf returns the defaults for the model's generation.
func ClaudeOf(model *ai.Model) Claude {
	generation := max(Generation(model.ID, "claude"), Generation(model.Name, "claude"))
	is := func(family string) bool { return strings.Contains(strings.ToLower(model.ID+" "+model.Name), family) }
	return Claude{
		Adaptive: generation >= 46, Temperature: generation < 47,
		Binds:        generation > 50 || generation == 50 && is("opus"),
		alwaysThinks: generation >= 55 && !is("haiku") || is("fable"),
	}
}

// ClaudeSettings are the members of a request that depend on thinking.
type ClaudeSettings struct {
	MaxTokens   int
	Temperature *float64
	// Fields holds "thinking" and "output_config".
	Fields map[string]any
	// Betas names the features that Fields needs switched on.
	Betas []string
}

// Settings returns the settings for a request.
func (c Claude) Settings(req *ai.Request, promptTokens int) ClaudeSettings {
	const minBudget, defaultMaxTokens = 1024, 8192 // the API wants both
	t, roomy := ThinkingOf(req), *req
	if req.MaxTokens > 0 && !c.Adaptive { // the caller's limit is for the answer
		roomy.MaxTokens = min(req.MaxTokens+t.Budget(0), max(req.Model.MaxTokens, req.MaxTokens))
	} else if req.MaxTokens == 0 {
		roomy.MaxTokens = cmp.Or(req.Model.MaxTokens, defaultMaxTokens)
	}
	s := ClaudeSettings{MaxTokens: MaxTokens(&roomy, promptTokens), Fields: map[string]any{}}
	switch budget := t.Budget(s.MaxTokens); {
	case c.Adaptive && (t.On() || c.alwaysThinks && !t.Open):
		thinking := map[string]any{"type": "adaptive", "display": "summarized"}
		if c.Binds {
			thinking["block_binding"] = map[string]any{"prefix_mismatch_behavior": "drop_block"}
			s.Betas = []string{"thinking-binding-controls-2026-08-01"}
		}
		s.Fields["thinking"], s.Fields["output_config"] = thinking, map[string]any{"effort": claudeEffort(t)}
		return s
	case t.On() && s.MaxTokens > minBudget:
		s.Fields["thinking"] = map[string]any{"type": "enabled", "budget_tokens": max(budget, minBudget)}
		s.Betas = []string{"interleaved-thinking-2025-05-14"} // to think between calls too
		return s
	case !t.Unsaid:
		s.Fields["thinking"] = map[string]any{"type": "disabled"}
	}
	if c.Temperature {
		s.Temperature = req.Temperature
	}
	return s
}

func claudeEffort(t Thinking) string {
	if !t.On() || t.Level == ai.ThinkingMinimal && !t.Mapped {
		return string(ai.ThinkingLow)
	}
	return t.Name
}
