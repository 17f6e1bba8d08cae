package ai

import (
	"encoding/json"
	"slices"
)

// Model describes one model at one provider.
type Model struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	API      string `json:"api"` // the wire protocol, such as "anthropic-messages"
	Provider string `json:"provider"`
	BaseURL  string `json:"baseUrl"`
	// Reasoning says whether the model can think before it answers.
	Reasoning bool `json:"reasoning"`
	// ThinkingLevelMap gives the provider's name for a level; nil marks a level as unsupported.
	ThinkingLevelMap map[ThinkingLevel]*string `json:"thinkingLevelMap,omitempty"`
	Input            []string                  `json:"input"` // "text", "image"
	Cost             Prices                    `json:"cost"`
	ContextWindow    int                       `json:"contextWindow"`
	MaxTokens        int                       `json:"maxTokens"`
	Headers          map[string]string         `json:"headers,omitempty"`
	// Compat is a JSON object that tells the protocol's package how this server differs.
	Compat json.RawMessage `json:"compat,omitzero"`
	// Guessed says which of these figures are guesses, because no list has the model.
	Guessed Guesses `json:"guessed,omitzero"`
	// Extra holds the remaining members of a model's definition.
	Extra map[string]json.RawMessage `json:",embed"`
}

// VirtualAPI is the API of a model that an extension routes to other models, request by request.
const VirtualAPI = "pi-virtual"

// Guesses marks the fields of a [Model] that are not known. A guessed MaxTokens
// is sent only where the protocol needs one. With a guessed Reasoning, a request
// for no thinking leaves the matter to the server.
type Guesses struct {
	ContextWindow bool `json:"contextWindow,omitzero"`
	MaxTokens     bool `json:"maxTokens,omitzero"`
	Cost          bool `json:"cost,omitzero"`
	Reasoning     bool `json:"reasoning,omitzero"`
	Input         bool `json:"input,omitzero"`
}

// Any reports whether anything is a guess.
func (g Guesses) Any() bool { return g != Guesses{} }

// Ref returns "provider/id".
func (m *Model) Ref() string { return m.Provider + "/" + m.ID }

// AcceptsImages reports whether the model can look at images.
func (m *Model) AcceptsImages() bool { return slices.Contains(m.Input, "image") }

// Prices are in US dollars for a million tokens.
type Prices struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
	// Tiers replace these prices for the whole of a large request.
	Tiers []PriceTier `json:"tiers,omitempty"`
}

// PriceTier holds the prices for requests whose input, cached or not, is above a size.
type PriceTier struct {
	InputTokensAbove int     `json:"inputTokensAbove"`
	Input            float64 `json:"input"`
	Output           float64 `json:"output"`
	CacheRead        float64 `json:"cacheRead"`
	CacheWrite       float64 `json:"cacheWrite"`
}

// ThinkingLevel is how much a model reasons before it answers.
type ThinkingLevel string

// The thinking levels, from least to most.
const (
	ThinkingOff     ThinkingLevel = "off"
	ThinkingMinimal ThinkingLevel = "minimal"
	ThinkingLow     ThinkingLevel = "low"
	ThinkingMedium  ThinkingLevel = "medium"
	ThinkingHigh    ThinkingLevel = "high"
	ThinkingXHigh   ThinkingLevel = "xhigh"
	ThinkingMax     ThinkingLevel = "max"
)

// ThinkingLevels returns every level, from least to most.
func ThinkingLevels() []ThinkingLevel {
	return []ThinkingLevel{ThinkingOff, ThinkingMinimal, ThinkingLow, ThinkingMedium, ThinkingHigh, ThinkingXHigh, ThinkingMax}
}

// Valid reports whether l is one of [ThinkingLevels].
func (l ThinkingLevel) Valid() bool { return slices.Contains(ThinkingLevels(), l) }

// ThinkingLevels returns the levels that the model supports, from least to
// most. The two highest need an entry in ThinkingLevelMap.
func (m *Model) ThinkingLevels() []ThinkingLevel {
	if !m.Reasoning {
		return []ThinkingLevel{ThinkingOff}
	}
	return slices.DeleteFunc(ThinkingLevels(), func(level ThinkingLevel) bool {
		if name, mapped := m.ThinkingLevelMap[level]; mapped {
			return name == nil
		}
		return level == ThinkingXHigh || level == ThinkingMax
	})
}

// ClampThinking returns level if the model supports it, or else the next
// higher one that it supports, or else its highest.
func (m *Model) ClampThinking(level ThinkingLevel) ThinkingLevel {
	all, clamped := ThinkingLevels(), ThinkingOff
	for _, clamped = range m.ThinkingLevels() {
		if slices.Index(all, clamped) >= slices.Index(all, level) {
			break
		}
	}
	return clamped
}
