package catwalk

import (
	"slices"
	"strings"

	"github.com/tau/tau/ai"
)

// A rule makes one of Tau's providers from catwalk's.
type rule struct {
	id     string
	from   []string
	keep   func(modelID string) bool
	adjust func(*entry)
}

func rules() []rule {
	all := []rule{
		{id: "openai", from: []string{"openai"}, adjust: openAI},
		{id: "azure", from: []string{"azure", "openai"}, adjust: openAIEffort},
		{id: "openai-codex", from: []string{"openai"}, keep: inCodex, adjust: openAI},
		{id: "cloudflare-ai-gateway", from: []string{"anthropic", "openai"}, adjust: cloudflareGateway},
		{id: "xai", from: []string{"xai"}, adjust: grok},
		{id: "github-copilot", from: []string{"copilot"}, adjust: copilot},
		{id: "google", from: []string{"gemini"}},
		{id: "google-vertex", from: []string{"vertexai"}, keep: prefixed("gemini-")},
		{id: "amazon-bedrock", from: []string{"bedrock", "bedrock-europe"}},
		{id: "vercel-ai-gateway", from: []string{"vercel"}},
		{id: "zai", from: []string{"zai"}, adjust: takesEffort},
		{id: "zai-coding-cn", from: []string{"zhipu-coding"}, adjust: takesEffort},
		{id: "minimax", from: []string{"minimax"}, adjust: thinks},
		{id: "minimax-cn", from: []string{"minimax-china"}, adjust: thinks},
		{id: "kimi-coding", from: []string{"kimi-coding"}, adjust: kimiEfforts},
		{id: "moonshotai", from: []string{"moonshot"}, adjust: kimiEfforts},
		{id: "moonshotai-cn", from: []string{"moonshot"}, adjust: kimiEfforts},
		{id: "opencode", from: []string{"opencode-zen"}, keep: chats, adjust: openCode("https://opencode.ai/inference", "qwen3.5-", "qwen3.6-", "qwen3.8-flash")},
		{id: "opencode-go", from: []string{"opencode-go"}, keep: chats, adjust: openCode("https://opencode.ai/inference/go", "qwen", "minimax-")},
		{id: "meta", from: []string{"opencode-zen"}, keep: prefixed("muse-spark-"), adjust: openAIEffort},
		{id: "alibaba", from: []string{"alibaba-singapore"}},
	}
	for id := range strings.FieldsSeq(`anthropic baseten cerebras chutes cortecs deepseek fireworks huggingface
		ionet nebius openrouter scaleway synthetic venice`) {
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

// openAI keeps a conversation below the size from which a request costs double, and that a ChatGPT plan refuses.
func openAI(e *entry) {
	const standardWindow = 272_000
	if openAIEffort(e); e.Reasoning && e.ContextWindow > 400_000 {
		e.ContextWindow = standardWindow
	}
}

// kimiEfforts names the levels of the K3 family, which cannot stop thinking.
func kimiEfforts(e *entry) {
	switch {
	case e.ID == "kimi-for-coding-highspeed": // an earlier model, without levels
		e.Compat = map[string]bool{"supportsReasoningEffort": false}
	case prefixed("k3", "kimi-k3", "kimi-for-coding")(e.ID):
		e.ThinkingLevelMap = levelMap([]string{"low", "high", "max"})
		e.setLevel(ai.ThinkingOff, nil)
	}
}

// thinks marks a vendor's models as reasoning, which catwalk records only for those with levels.
func thinks(e *entry) { e.Reasoning = true }

// grok marks the models that take an effort. 4.20 came before 4.3, and takes none.
func grok(e *entry) {
	if version, ok := strings.CutPrefix(e.ID, "grok-"); ok && version >= "4.3" && version < "a" {
		e.Reasoning = true
		e.setLevel(ai.ThinkingMinimal, nil)
		openAIEffort(e)
	}
}

func usesResponses(id string) bool {
	return strings.HasPrefix(id, "gpt-") && id >= "gpt-5" && !strings.HasPrefix(id, "gpt-oss") || prefixed("grok-", "mai-", "muse-")(id)
}

func copilot(e *entry) {
	switch {
	case strings.HasPrefix(e.ID, "claude-"):
		e.API, e.Reasoning = "anthropic-messages", true
	case usesResponses(e.ID):
		e.API, e.Reasoning = "openai-responses", true
		e.setLevel(ai.ThinkingMinimal, nil)
		openAIEffort(e)
	}
}

// openCode gives each family the protocol that the gateway has for it. That of Qwen and MiniMax differs by plan.
func openCode(root string, alsoMessages ...string) func(*entry) {
	return func(e *entry) {
		switch {
		case prefixed("claude-")(e.ID) || prefixed(alsoMessages...)(e.ID):
			e.API, e.BaseURL = "anthropic-messages", root+"/anthropic"
		case strings.HasPrefix(e.ID, "gemini-"):
			e.API, e.BaseURL = "google-generative-ai", root+"/google/v1beta"
		case usesResponses(e.ID):
			e.API = "openai-responses"
			openAIEffort(e)
		}
	}
}

func cloudflareGateway(e *entry) {
	const root = "https://gateway.ai.cloudflare.com/v1/{CLOUDFLARE_ACCOUNT_ID}/{CLOUDFLARE_GATEWAY_ID}"
	if strings.HasPrefix(e.ID, "claude-") {
		e.API, e.BaseURL = "anthropic-messages", root+"/anthropic"
		return
	}
	e.API, e.BaseURL = "openai-responses", root+"/openai"
	openAI(e)
}
