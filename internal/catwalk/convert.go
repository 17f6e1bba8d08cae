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

// A rule makes one of Tau's providers from catwalk's.
type rule struct {
	id     string
	from   []string
	keep   func(modelID string) bool
	adjust func(*entry)
}

func rules() []rule {
	all := []rule{
		{id: "openai", from: []string{"openai"}, adjust: openAIEffort},
		{id: "azure", from: []string{"azure"}, adjust: openAIEffort},
		{id: "openai-codex", from: []string{"openai"}, keep: inCodex, adjust: openAIEffort},
		{id: "github-copilot", from: []string{"copilot"}, adjust: copilot},
		{id: "google", from: []string{"gemini"}},
		{id: "google-vertex", from: []string{"vertexai"}, keep: prefixed("gemini-")},
		{id: "amazon-bedrock", from: []string{"bedrock", "bedrock-europe"}},
		{id: "vercel-ai-gateway", from: []string{"vercel"}},
		{id: "zai", from: []string{"zai"}, adjust: takesEffort},
		{id: "zai-coding-cn", from: []string{"zhipu-coding"}, adjust: takesEffort},
		{id: "minimax-cn", from: []string{"minimax-china"}},
		{id: "moonshotai", from: []string{"moonshot"}},
		{id: "moonshotai-cn", from: []string{"moonshot"}},
		{id: "opencode", from: []string{"opencode-zen"}, keep: chats, adjust: openCode("https://opencode.ai/zen")},
		{id: "opencode-go", from: []string{"opencode-go"}, keep: chats, adjust: openCode("https://opencode.ai/zen/go")},
		{id: "meta", from: []string{"opencode-zen"}, keep: prefixed("muse-spark-"), adjust: openAIEffort},
		{id: "alibaba", from: []string{"alibaba-singapore"}},
	}
	for id := range strings.FieldsSeq(`anthropic baseten cerebras chutes cortecs deepseek fireworks groq huggingface
		ionet kimi-coding minimax nebius openrouter scaleway synthetic venice xai`) {
		all = append(all, rule{id: id, from: []string{id}})
	}
	for _, edition := range []string{"", "-cn", "-individual", "-individual-cn"} {
		all = append(all, rule{id: "qwen-token-plan" + edition, from: []string{"alibaba-singapore"}, keep: prefixed("qwen3.")})
	}
	return all
}

func prefixed(prefixes ...string) func(string) bool {
	return func(id string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(id, prefix) })
	}
}

// chats leaves out classifiers and a placeholder.
func chats(id string) bool { return id != "test" && !strings.HasPrefix(id, "jev-") }

// inCodex picks the families that a ChatGPT plan covers.
func inCodex(id string) bool {
	return strings.HasPrefix(id, "gpt-") && id >= "gpt-5.3" && !strings.HasSuffix(id, "-pro") && !strings.HasSuffix(id, "-nano")
}

// openAIEffort marks the models that cannot stop reasoning: the API has no
// switch for it, only the effort "none" where a model takes that.
func openAIEffort(e *entry) {
	if !e.Reasoning || e.ThinkingLevelMap[ai.ThinkingOff] != nil {
		return
	}
	if e.ThinkingLevelMap == nil {
		e.setLevel(ai.ThinkingMinimal, nil)
	}
	e.setLevel(ai.ThinkingOff, nil)
}

// takesEffort marks the models with levels at a vendor whose older ones have only a switch.
func takesEffort(e *entry) {
	if e.ThinkingLevelMap != nil {
		e.Compat = map[string]bool{"supportsReasoningEffort": true}
	}
}

func usesResponses(id string) bool { return strings.HasPrefix(id, "gpt-") && id >= "gpt-5" }

func copilot(e *entry) {
	switch {
	case strings.HasPrefix(e.ID, "claude-"):
		e.API, e.Reasoning = "anthropic-messages", true
	case usesResponses(e.ID):
		e.API, e.Reasoning = "openai-responses", true
		openAIEffort(e)
	}
}

// openCode gives each family its maker's protocol, as that gateway does.
func openCode(root string) func(*entry) {
	return func(e *entry) {
		switch {
		case strings.HasPrefix(e.ID, "claude-"):
			e.API, e.BaseURL = "anthropic-messages", root
		case strings.HasPrefix(e.ID, "gemini-"):
			e.API = "google-generative-ai"
		case usesResponses(e.ID):
			e.API = "openai-responses"
			openAIEffort(e)
		}
	}
}
