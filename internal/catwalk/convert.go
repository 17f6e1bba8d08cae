package catwalk

import (
	"math"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
)

// An entry is an [ai.Model] without what its provider supplies.
type entry struct {
	ID               string                       `json:"id"`
	Name             string                       `json:"name,omitempty"`
	API              string                       `json:"api,omitempty"`
	BaseURL          string                       `json:"baseUrl,omitempty"`
	Reasoning        bool                         `json:"reasoning,omitzero"`
	ThinkingLevelMap map[ai.ThinkingLevel]*string `json:"thinkingLevelMap,omitempty"`
	Input            []string                     `json:"input,omitempty"`
	Cost             ai.Prices                    `json:"cost,omitzero"`
	ContextWindow    int                          `json:"contextWindow,omitzero"`
	MaxTokens        int                          `json:"maxTokens,omitzero"`
	Compat           map[string]bool              `json:"compat,omitempty"`
}

func (r rule) convert(m Model) entry {
	e := entry{
		ID: m.ID, Name: m.Name, Reasoning: m.CanReason, Cost: prices(m),
		ContextWindow: m.ContextWindow,
		// Some rows give the whole window, which would leave no room for a prompt.
		MaxTokens: min(m.MaxTokens, m.ContextWindow/2),
	}
	if m.Images {
		e.Input = []string{"text", "image"}
	}
	if m.CanReason {
		e.ThinkingLevelMap = levelMap(m.ReasoningLevels)
	}
	if r.adjust != nil {
		r.adjust(&e)
	}
	if e.Reasoning {
		e.correctThinking()
	}
	return e
}

// correctThinking adds what catwalk does not record about switching reasoning off.
func (e *entry) correctThinking() {
	name := strings.ToLower(e.ID)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch {
	case has("claude-fable-", "claude-opus-5-5", "claude-opus-5.5", "claude-sonnet-5-5", "claude-sonnet-5.5", "glm-5.3", "kimi-k2.7-code", "kimi-k3", "gpt-oss", "google/gemini-3", "gpt-5-nano"):
		if e.ThinkingLevelMap[ai.ThinkingOff] == nil {
			e.setLevel(ai.ThinkingOff, nil)
		}
	case strings.HasPrefix(name, "gpt-5.") && !has("-pro", "-codex"):
		e.setLevel(ai.ThinkingOff, new("none"))
	case name == "gpt-5.5-pro":
		e.setLevel(ai.ThinkingLow, nil)
	}
}

func (e *entry) setLevel(level ai.ThinkingLevel, name *string) {
	if e.ThinkingLevelMap == nil {
		e.ThinkingLevelMap = map[ai.ThinkingLevel]*string{}
	}
	e.ThinkingLevelMap[level] = name
}

// prices tells the two cache prices apart by size, because catwalk's providers
// disagree on which field is which: reading costs less than input, writing more.
func prices(m Model) ai.Prices {
	round := func(price float64) float64 { return max(0, math.Round(price*1e6)/1e6) }
	p := ai.Prices{Input: round(m.In), Output: round(m.Out)}
	for _, price := range []float64{round(m.InCached), round(m.OutCached)} {
		switch {
		case price == 0 || price == p.Output:
		case price > p.Input:
			p.CacheWrite = price
		case p.CacheRead == 0 || price < p.CacheRead:
			p.CacheRead = price
		}
	}
	return p
}

// levelMap hides the levels that a model lacks, and names those that need a name.
func levelMap(supported []string) map[ai.ThinkingLevel]*string {
	if len(supported) == 0 {
		return nil
	}
	levels := map[ai.ThinkingLevel]*string{}
	if slices.Contains(supported, "none") {
		levels[ai.ThinkingOff] = new("none")
	}
	for _, level := range ai.ThinkingLevels()[1:] {
		optIn := level == ai.ThinkingXHigh || level == ai.ThinkingMax
		switch has := slices.Contains(supported, string(level)); {
		case has && optIn:
			levels[level] = new(string(level))
		case !has && !optIn:
			levels[level] = nil
		}
	}
	return levels
}
