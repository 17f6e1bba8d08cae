package completions

import (
	"encoding/json"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/internal/base/jsonx"
)

// compat says how a server differs from OpenAI's. The names are those of models.json.
type compat struct {
	Store                    bool   `json:"supportsStore"`
	DeveloperRole            bool   `json:"supportsDeveloperRole"`
	UsageInStreaming         bool   `json:"supportsUsageInStreaming"`
	FinishReason             bool   `json:"supportsFinishReason"`
	MaxTokensField           string `json:"maxTokensField"`
	ToolResultName           bool   `json:"requiresToolResultName"`
	AssistantAfterToolResult bool   `json:"requiresAssistantAfterToolResult"`
	NonNullContent           bool   `json:"requiresNonNullAssistantContent"`
	ToolsWithToolHistory     bool   `json:"requiresToolsWithToolHistory"`
	SystemInPlace            bool   `json:"supportsMidConvoSystemMessages"`
	StrictMode               bool   `json:"supportsStrictMode"`
	ToolStream               bool   `json:"zaiToolStream"`

	ThinkingFormat   string         `json:"thinkingFormat"`
	ReasoningEffort  bool           `json:"supportsReasoningEffort"`
	ThinkingAsText   bool           `json:"requiresThinkingAsText"`
	ReasoningContent bool           `json:"requiresReasoningContentOnAssistantMessages"`
	TemplateKwargs   map[string]any `json:"chatTemplateKwargs"`
	TemplateArgs     map[string]any `json:"chatTemplateArgs"`
	BudgetField      string         `json:"thinkingTokenBudgetField"`
	VLLMBudget       bool           `json:"supportsThinkingTokenBudget"`

	CacheControlFormat string `json:"cacheControlFormat"`
	CacheKeyMode       string `json:"promptCacheKeyMode"`
	LongCache          bool   `json:"supportsLongCacheRetention"`
	Affinity           bool   `json:"sendSessionAffinityHeaders"`
	AffinityFormat     string `json:"sessionAffinityFormat"`

	OpenRouterRouting json.RawMessage `json:"openRouterRouting"`
	VercelRouting     json.RawMessage `json:"vercelGatewayRouting"`
	Priority          json.RawMessage `json:"vllmPriority"`

	// Mistral is not in models.json: it marks Mistral's form of call ids and of reasoning.
	Mistral bool `json:"mistral"`
}

const (
	basic     = `"supportsStore":false,"maxTokensField":"max_tokens",`
	affinity  = `"sendSessionAffinityHeaders":true,`
	mistralID = "mistral-conversations"
)

var (
	moonshot = tuning.Vendor{ID: "moonshotai", Domains: "moonshot.ai moonshot.cn"}
	zai      = tuning.Vendor{ID: "zai", Domains: "api.z.ai bigmodel.cn"}
)

// vendors holds the defaults of known services, in the form of a compat object.
var vendors = []struct {
	tuning.Vendor
	compat string
}{
	{tuning.OpenAI, `{"supportsDeveloperRole":true}`},
	{tuning.OpenRouter, `{` + affinity + `"thinkingFormat":"openrouter","sessionAffinityFormat":"openrouter"}`},
	{tuning.Vendor{ID: "deepseek", Domains: "deepseek.com"}, `{` + basic + `"thinkingFormat":"deepseek","requiresReasoningContentOnAssistantMessages":true}`},
	{tuning.Vendor{ID: "xiaomi", Domains: "xiaomimimo.com"}, `{"thinkingFormat":"deepseek","requiresReasoningContentOnAssistantMessages":true}`},
	{zai, `{` + basic + `"thinkingFormat":"zai","supportsReasoningEffort":false}`},
	{moonshot, `{` + basic + `"thinkingFormat":"deepseek","supportsReasoningEffort":false}`},
	{tuning.Vendor{ID: "kimi-coding", Domains: "api.kimi.com"}, `{` + basic + `"supportsLongCacheRetention":false,"requiresReasoningContentOnAssistantMessages":true}`},
	{tuning.Vendor{ID: "together", Domains: "together.ai together.xyz"}, `{` + basic + `"thinkingFormat":"together","supportsReasoningEffort":false,"supportsLongCacheRetention":false}`},
	{tuning.Vendor{ID: "qwen", Domains: "aliyuncs.com qwencloudapi.com qianwenaiapi.com"}, `{` + basic + `"thinkingFormat":"qwen","supportsReasoningEffort":false}`},
	{tuning.Vendor{ID: "ant-ling", Domains: "ant-ling.com"}, `{` + basic + `"thinkingFormat":"deepseek","supportsReasoningEffort":false,"supportsLongCacheRetention":false}`},
	{tuning.Vendor{ID: "nvidia", Domains: "api.nvidia.com"}, `{` + basic + `"supportsReasoningEffort":false,"supportsLongCacheRetention":false}`},
	{tuning.Vendor{Domains: "chutes.ai"}, `{` + basic + `"supportsLongCacheRetention":false}`},
	{tuning.Vendor{ID: "xai", Domains: "api.x.ai"}, `{"supportsStore":false,"supportsReasoningEffort":false}`},
	{tuning.Vendor{ID: "cerebras", Domains: "cerebras.ai"}, `{"supportsStore":false,"supportsLongCacheRetention":false}`},
	{tuning.Vendor{ID: "groq", Domains: "groq.com"}, `{"supportsStore":false,"supportsLongCacheRetention":false}`},
	{tuning.Vendor{ID: "fireworks", Domains: "fireworks.ai"}, `{` + affinity + `"supportsStore":false,"supportsLongCacheRetention":false}`},
	{tuning.Vendor{ID: "baseten", Domains: "baseten.co"}, `{` + basic + affinity + `"supportsLongCacheRetention":false}`},
	{tuning.OpenCode, `{` + basic + `"supportsLongCacheRetention":false}`},
	{tuning.Vendor{ID: "cloudflare", Domains: "cloudflare.com"}, `{` + affinity + `"supportsStore":false,"requiresNonNullAssistantContent":true,"supportsLongCacheRetention":false}`},
	{tuning.Vendor{Domains: "googleapis.com"}, `{"supportsStore":false,"supportsLongCacheRetention":false}`},
	{tuning.Copilot, `{"supportsStore":false,"supportsReasoningEffort":false}`},
	{tuning.Vendor{Domains: "mistral.ai"}, mistralCompat},
}

// Mistral refuses members that it does not know, and a user message right after a tool's result.
const mistralCompat = `{` + basic + `"mistral":true,"supportsUsageInStreaming":false,"supportsLongCacheRetention":false,
	"requiresToolResultName":true,"requiresAssistantAfterToolResult":true,"promptCacheKeyMode":"enabled",
	"sendSessionAffinityHeaders":true,"sessionAffinityFormat":"mistral","thinkingFormat":"mistral"}`

func compatOf(model *ai.Model) (*compat, error) {
	c := &compat{
		Store: true, UsageInStreaming: true, FinishReason: true, ReasoningEffort: true, LongCache: true,
		MaxTokensField: "max_completion_tokens",
	}
	if err := jsonx.Unmarshal([]byte(vendorCompat(model)), c); err != nil {
		return nil, err
	}
	c.allowForFamily(model)
	return c, tuning.Compat(model, c)
}

// allowForFamily sets what depends on the model as well as on the vendor.
func (c *compat) allowForFamily(model *ai.Model) {
	is := func(family string) bool { return strings.Contains(strings.ToLower(model.ID), family) }
	switch {
	case is("anthropic/") && tuning.OpenRouter.Serves(model):
		c.CacheControlFormat = "anthropic"
	case is("kimi-k3") && moonshot.Serves(model): // it has efforts in place of a switch
		c.ThinkingFormat, c.ReasoningEffort, c.ReasoningContent = "openai", true, true
	case is("deepseek") && (tuning.OpenRouter.Serves(model) || tuning.OpenCode.Serves(model)): // these pass requests on to the maker
		c.ReasoningContent = true
	case is("gemini-") && tuning.Copilot.Serves(model):
		c.ReasoningEffort = true
	case zai.Serves(model):
		c.ToolStream = tuning.Generation(model.ID, "glm") >= 47 // or a long file arrives only after a long silence
	}
}

func vendorCompat(model *ai.Model) string {
	if model.API == mistralID {
		return mistralCompat
	}
	for _, vendor := range vendors {
		if vendor.Serves(model) {
			return vendor.compat
		}
	}
	return "{}"
}
