package provider_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

func TestSettingsInTheBody(t *testing.T) {
	for _, c := range []struct {
		api, model string // the model as in models.json
		options    ai.Options
		want       []string
	}{
		{chat, `{}`, thinking("off"), []string{`!reasoning`, `"max_completion_tokens":32000`, `"store":false`, `!prompt_cache_key`, `"role":"system"`}},
		{chat, `{}`, thinking("max"), []string{`"reasoning_effort":"high"`}},
		{chat, `{"thinkingLevelMap":{"max":"ultra"}}`, thinking("max"), []string{`"reasoning_effort":"ultra"`}},
		{chat, `{"reasoning":false}`, thinking("high"), []string{`!reasoning`}},
		{chat, `{"contextWindow":32000}`, thinking("off"), []string{`"max_completion_tokens":309`}},
		{chat, `{"baseUrl":"https://api.openai.com/v1"}`, ai.Options{SessionID: "s", CacheRetention: "long"}, []string{`"role":"developer"`, `"prompt_cache_key":"s"`, `"prompt_cache_retention":"24h"`}},
		{chat, `{"baseUrl":"https://api.deepseek.com"}`, thinking("high"), []string{`"thinking":{"type":"enabled"}`, `"max_tokens"`, `"reasoning_content":""`, `!"store"`}},
		{chat, `{"baseUrl":"https://api.deepseek.com","compat":{"maxTokensField":"max_completion_tokens"}}`, thinking("off"), []string{`"thinking":{"type":"disabled"}`, `max_completion_tokens`}},
		{chat, `{"baseUrl":"https://notdeepseek.com"}`, thinking("off"), []string{`!"thinking"`}},
		{chat, `{"provider":"zai-coding-cn"}`, thinking("low"), []string{`"thinking":{"clear_thinking":false,"type":"enabled"}`, `!reasoning_effort`}},
		{chat, `{"provider":"openrouter","id":"anthropic/claude","compat":{"openRouterRouting":{"only":["a"]}}}`, thinking("off"), []string{`"reasoning":{"effort":"none"}`, `"text":"more","cache_control"`, `"provider":{"only":["a"]}`}},
		{chat, `{"provider":"openrouter","thinkingLevelMap":{"off":null}}`, thinking("off"), []string{`!"reasoning"`, `!cache_control`}},
		{chat, `{"compat":{"thinkingFormat":"qwen","thinkingTokenBudgetField":"thinking_budget"}}`, thinking("low"), []string{`"enable_thinking":true`, `"thinking_budget":2048`}},
		{chat, `{"compat":{"thinkingFormat":"together"}}`, thinking("off"), []string{`"reasoning":{"enabled":false}`}},
		{chat, `{"compat":{"thinkingFormat":"string-thinking"}}`, thinking("low"), []string{`"thinking":"low"`}},
		{chat, `{"compat":{"thinkingFormat":"chat-template","chatTemplateKwargs":{"a":{"$var":"thinking.enabled"},"b":{"$var":"thinking.effort"},"c":1}}}`, thinking("off"), []string{`"chat_template_kwargs":{"a":false,"c":1}`}},
		{chat, `{"samplingParams":{"top_k":1,"top_p":0.5},"samplingParamsByThinkingLevel":{"low":{"top_k":2}}}`, thinking("low"), []string{`"top_k":2,"top_p":0.5`}},
		{claude, `{"id":"claude-opus-4-1-20250805"}`, ai.Options{Thinking: "high", MaxTokens: 100, Temperature: new(0.5)}, []string{`"budget_tokens":15460`, `"max_tokens":16484`, `!temperature`}},
		{claude, `{"id":"claude-opus-4-20250514"}`, ai.Options{Temperature: new(0.5), CacheRetention: "long"}, []string{`"thinking":{"type":"disabled"}`, `"temperature":0.5`, `"ttl":"1h"`}},
		{claude, `{"id":"claude-opus-4.6"}`, thinking("minimal"), []string{`"type":"adaptive"`, `"effort":"low"`}},
		{claude, `{"id":"claude-opus-4-7"}`, ai.Options{Temperature: new(0.5), CacheRetention: "none"}, []string{`!temperature`, `!cache_control`}},
		{claude, `{"id":"claude-opus-4-7","compat":{"forceAdaptiveThinking":false}}`, thinking("low"), []string{`"budget_tokens":2048`}},
		{claude, `{"id":"claude-opus-5-5"}`, thinking("off"), []string{`"type":"adaptive"`, `"effort":"low"`}},
		{claude, `{"id":"claude-haiku-5-5"}`, thinking("off"), []string{`"type":"disabled"`}},
		{claude, `{"id":"claude-opus-5","baseUrl":"https://api.anthropic.com"}`, thinking("low"), []string{`"block_binding":{"prefix_mismatch_behavior":"drop_block"}`}},
		{claude, `{"id":"claude-opus-4-6","baseUrl":"https://api.anthropic.com"}`, thinking("low"), []string{`!block_binding`}},
		{claude, `{"id":"claude-opus-5"}`, thinking("low"), []string{`!block_binding`}},
		{claude, `{"id":"claude-opus-5","compat":{"supportsMidConvoEffort":true}}`, thinking("low"), []string{`block_binding`}},
		{bedrock, `{"id":"us.anthropic.claude-opus-5-5"}`, thinking("low"), []string{`drop_block`, `"anthropic_beta":["thinking-binding-controls-2026-08-01"]`}},
		{bedrock, `{"id":"global.openai.gpt-6-sol"}`, thinking("low"), []string{`"reasoning":{"effort":"low"}`}},
		{chat, `{"provider":"moonshotai","id":"kimi-k3"}`, thinking("low"), []string{`"reasoning_effort":"low"`, `!"thinking"`, `"reasoning_content":""`}},
		{chat, `{"provider":"opencode-go","id":"deepseek-v4-pro"}`, thinking("high"), []string{`"reasoning_content":""`, `"max_tokens"`}},
		{chat, `{"provider":"cloudflare-workers-ai"}`, thinking("off"), []string{`"role":"assistant","content":""`}},
		{mistral, `{"id":"mistral-small"}`, thinking("low"), []string{`"reasoning_effort":"high"`, `!stream_options`}},
		{openAI, `{}`, thinking("off"), []string{`"reasoning":{"effort":"none"}`, `!include`}},
		{openAI, `{"compat":{"supportsMaxOutputTokens":false,"promptCacheKeyMode":"disabled"}}`, ai.Options{SessionID: "s"}, []string{`!max_output_tokens`, `!prompt_cache_key`}},
		{gemini, `{"id":"gemini-2.5-pro"}`, thinking("off"), []string{`{"thinkingBudget":128}`}},
		{gemini, `{"id":"gemini-2.5-flash"}`, thinking("off"), []string{`{"thinkingBudget":0}`}},
		{gemini, `{"id":"gemini-2.5-flash"}`, thinking("high"), []string{`"thinkingBudget":24576`}},
		{gemini, `{"id":"gemini-3.1-pro-preview"}`, thinking("off"), []string{`{"thinkingLevel":"LOW"}`}},
		{bedrock, `{"id":"meta.llama3"}`, thinking("high"), []string{`!cachePoint`, `!additionalModelRequestFields`, `"toolConfig"`}},
	} {
		req := newRequest(c.api, nowhere, &ai.SystemMessage{Content: "Rules."}, user("q"), said("other", readCall("a")), result("a"), user("more"))
		if err := jsonx.Unmarshal([]byte(c.model), req.Model); err != nil {
			t.Fatal(err)
		}
		req.Options, req.APIKey = c.options, key
		contains(t, payload(t, newProvider(), req), c.want...)
	}
}

func TestToolsAsVendorsTakeThem(t *testing.T) {
	tool := ai.Tool{Name: "t", Parameters: []byte(`{"type":"object","properties":{"const":{"anyOf":[{"const":"a"},{"const":1,"enum":[1]}]}}}`)}
	with := func(api, vendor, id string) string {
		req := newRequest(api, nowhere, &ai.SystemMessage{ToolsAdded: []ai.Tool{tool}}, user("q"))
		req.Model.Provider, req.Model.ID = vendor, id
		return payload(t, newProvider(), req)
	}
	contains(t, with(gemini, "google", "gemini-3-flash"), `"const":{"anyOf":[{"enum":["a"]},{"enum":[1]}]}`, "!VALIDATED")
	contains(t, with(chat, "zai", "glm-5.3"), `"tool_stream":true`)
	contains(t, with(chat, "zai", "glm-4.5-air"), `!tool_stream`)
}

func thinking(level ai.ThinkingLevel) ai.Options { return ai.Options{Thinking: level} }

func TestAModelThatRefusedToStopThinkingIsNotAskedAgain(t *testing.T) {
	for api, refusal := range map[string]string{
		openAI: "400 Unsupported value: 'none' is not supported with this model.",
		claude: `400 "thinking.type.disabled" is not supported for this model.`,
	} {
		failed := said(api)
		failed.StopReason, failed.ErrorMessage = ai.StopError, refusal
		contains(t, payload(t, newProvider(), newRequest(api, nowhere, user("q"), failed, user("again"))), "!none", "!disabled")
	}
}

func TestInvalidCompatIsNamed(t *testing.T) {
	req := newRequest(chat, nowhere)
	req.Model.Compat = []byte(`{"supportsStore":"no"}`)
	contains(t, complete(t, req).ErrorMessage, "test/scripted", "supportsStore")
}

func TestAServerThatSendsNoFinishReason(t *testing.T) {
	req := newRequest(chat, record(t, strings.Split(deltas(`{"content":"hi"}`), "\n")[0]).url)
	req.Model.Compat = []byte(`{"supportsFinishReason":false}`)
	contains(t, describe(complete(t, req)), "hi | stop")
}
