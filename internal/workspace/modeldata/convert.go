// Package modeldata gathers facts about models for
// [github.com/tau/tau/ai/catalog]: from the provider data of the npm
// package [Package] (MIT), from what Pi has cached, and from providers themselves.
//
// Only facts about models are taken. Addresses, headers and the names of
// variables are Tau's own, so no source can send a key somewhere else.
package modeldata

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/jsonx"
)

// protocols are those that Tau speaks.
const protocols = `anthropic-messages azure-openai-responses bedrock-converse-stream google-generative-ai google-vertex
	mistral-conversations openai-codex-responses openai-completions openai-responses`

// quirks are the members of compat that say what a model accepts. The others
// switch on features that Tau does not ask for, or hold for a whole vendor and are known to its protocol.
const quirks = `allowEmptySignature cacheControlFormat chatTemplateArgs forceAdaptiveThinking maxTokensField
	requiresNonNullAssistantContent requiresReasoningContentOnAssistantMessages requiresToolCallId
	supportsEagerToolInputStreaming supportsExplicitPromptCacheMode supportsLongCacheRetention supportsReasoningEffort
	supportsReasoningReplay supportsStore supportsTemperature thinkingConfig thinkingFormat thinkingTokenBudgetField zaiToolStream`

// convert returns the facts of the chat models among a provider's rows in Pi's format.
func convert(provider catalog.Provider, rows []ai.Model) (models []ai.Model) {
	spoken, kept := strings.Fields(protocols), strings.Fields(quirks)
	for _, row := range rows {
		if kind, typed := row.Extra["type"]; row.ID == "" || row.ContextWindow <= 0 || typed && string(kind) != `"chat"` {
			continue
		}
		m := ai.Model{
			ID: row.ID, Name: row.Name, API: provider.API, Reasoning: row.Reasoning, ThinkingLevelMap: row.ThinkingLevelMap,
			Input: row.Input, Cost: row.Cost, ContextWindow: row.ContextWindow, Extra: extras(row),
			MaxTokens: outputLimit(row.MaxTokens, row.ContextWindow),
		}
		// These two serve every model over Chat Completions, where a user's routing and sampling settings apply.
		onlyChat := provider.ID == "openrouter" || provider.ID == "fireworks"
		if row.API == provider.API || slices.Contains(spoken, row.API) && !onlyChat {
			m.API, m.Compat = row.API, only(kept, row.Compat)
		}
		models = append(models, m)
	}
	return models
}

// outputLimit leaves room for a prompt, since some lists give the whole window as the limit on output.
func outputLimit(stated, window int) int { return max(0, min(stated, window/2)) }

// only returns the named members of a JSON object, or nil if it has none of them.
func only(names []string, object json.RawMessage) json.RawMessage {
	var members map[string]any
	_ = jsonx.Unmarshal(object, &members) // what is no object has no members
	maps.DeleteFunc(members, func(name string, _ any) bool { return !slices.Contains(names, name) })
	if len(members) == 0 {
		return nil
	}
	return jsonx.Must(members)
}

// extras returns how long the prompt cache lasts, and how many images a request may hold.
func extras(row ai.Model) map[string]json.RawMessage {
	extra := map[string]json.RawMessage{}
	if lifetimes := only([]string{"short", "long"}, row.Extra["promptCache"]); lifetimes != nil {
		extra["promptCache"] = lifetimes
	}
	var limits struct {
		Images struct {
			MaxPerRequest int `json:"maxPerRequest"`
		} `json:"images"`
	}
	if jsonx.Unmarshal(row.Extra["inputLimits"], &limits) == nil && limits.Images.MaxPerRequest > 0 {
		extra["inputLimits"] = jsonx.Must(limits)
	}
	return extra
}
