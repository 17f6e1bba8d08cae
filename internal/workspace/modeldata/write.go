package modeldata

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/jsonx"
)

// defaults names each provider's default model: a current one that any client may call.
func defaults() map[string]string {
	return map[string]string{
		"amazon-bedrock": "us.anthropic.claude-opus-5-5", "ant-ling": "Ling-3.1-flash", "anthropic": "claude-opus-5-5",
		"azure": "gpt-6.2-sol", "baseten": "zai-org/GLM-5.3", "cerebras": "gpt-oss-120b",
		"cloudflare-ai-gateway": "workers-ai/@cf/zai-org/glm-5.3", "cloudflare-workers-ai": "@cf/zai-org/glm-5.3",
		"deepseek": "deepseek-v4-pro", "fireworks": "accounts/fireworks/models/kimi-k3", "github-copilot": "gpt-6.1-sol",
		"google": "gemini-4-argon", "google-vertex": "gemini-4-argon", "groq": "openai/gpt-oss-120b",
		"huggingface": "moonshotai/Kimi-K2.7-Code", "kimi-coding": "kimi-for-coding", "meta": "muse-spark-1.3",
		"minimax": "MiniMax-M3", "minimax-cn": "MiniMax-M3", "mistral": "mistral-medium-latest",
		"moonshotai": "kimi-k2.7-code", "moonshotai-cn": "kimi-k2.7-code", "nvidia": "nvidia/nemotron-3.5-super-vl-120b-a12b",
		"openai": "gpt-6.2-sol", "openai-codex": "gpt-6.2-sol", "opencode": "kimi-k3.1-pro", "opencode-go": "kimi-k3.1-pro",
		"openrouter": "moonshotai/kimi-k2.7-code", "qwen-token-plan": "qwen3.8-max", "qwen-token-plan-cn": "qwen3.8-max",
		"qwen-token-plan-individual": "qwen3.8-max", "qwen-token-plan-individual-cn": "qwen3.8-max",
		"together": "moonshotai/Kimi-K3", "vercel-ai-gateway": "zai/glm-5.3", "xai": "grok-4.7",
		"xiaomi": "mimo-v2.6-pro", "xiaomi-token-plan-ams": "mimo-v2.6-pro", "xiaomi-token-plan-cn": "mimo-v2.6-pro",
		"xiaomi-token-plan-sgp": "mimo-v2.6-pro", "zai": "glm-5.3", "zai-coding-cn": "glm-5.3",
	}
}

// write writes dir/ID.json for each of Tau's providers that has rows in source,
// with its default model first. It returns the number of models.
func write(dir string, source map[string][]ai.Model) (total int, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return 0, err
	}
	preferred := defaults()
	for _, provider := range catalog.New("").Providers() {
		models := convert(provider, source[provider.ID])
		if len(models) == 0 {
			continue
		}
		order(models, preferred[provider.ID])
		if err := atomicfile.Write(filepath.Join(dir, provider.ID+".json"), encode(provider, models), 0o644); err != nil {
			return total, err
		}
		total += len(models)
	}
	if total == 0 {
		return 0, errors.New("the data has no model of a known provider")
	}
	return total, nil
}

// order puts the preferred model first and those without a price last. Vendors keep
// free models for their own clients, so one must not become the default when the preferred one is retired.
func order(models []ai.Model, preferred string) {
	place := func(m ai.Model) int {
		switch {
		case m.ID == preferred:
			return 0
		case m.Cost.Output > 0:
			return 1
		}
		return 2
	}
	slices.SortFunc(models, func(a, b ai.Model) int { return cmp.Or(place(a)-place(b), strings.Compare(a.ID, b.ID)) })
}

// A line is an [ai.Model] without what its provider supplies.
type line struct {
	ID               string                       `json:"id"`
	Name             string                       `json:"name,omitempty"`
	API              string                       `json:"api,omitempty"`
	Reasoning        bool                         `json:"reasoning,omitzero"`
	ThinkingLevelMap map[ai.ThinkingLevel]*string `json:"thinkingLevelMap,omitempty"`
	Input            []string                     `json:"input,omitempty"`
	Cost             ai.Prices                    `json:"cost,omitzero"`
	ContextWindow    int                          `json:"contextWindow,omitzero"`
	MaxTokens        int                          `json:"maxTokens,omitzero"`
	Compat           json.RawMessage              `json:"compat,omitzero"`
	Extra            map[string]json.RawMessage   `json:",embed"`
}

// encode puts each model on a line of its own that starts with its id. The
// catalogue relies on that to find a model without decoding the others.
func encode(provider catalog.Provider, models []ai.Model) []byte {
	lines := make([][]byte, len(models))
	for i, m := range models {
		l := line{m.ID, m.Name, m.API, m.Reasoning, m.ThinkingLevelMap, m.Input, m.Cost, m.ContextWindow, m.MaxTokens, m.Compat, m.Extra}
		if l.API == provider.API {
			l.API = ""
		}
		if !m.AcceptsImages() {
			l.Input = nil
		}
		lines[i] = jsonx.Must(l)
	}
	return slices.Concat([]byte("[\n"), bytes.Join(lines, []byte(",\n")), []byte("\n]\n"))
}
