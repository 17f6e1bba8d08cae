package modeldata

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Each of these holds the places, as dotted paths, in which providers put one
// fact about a model: Anthropic, Google, OpenRouter, Vercel, Mistral, Groq, Moonshot, Copilot, Venice and vLLM.
const (
	windowPaths = `max_input_tokens inputTokenLimit context_length context_window max_context_length max_model_len
		capabilities.limits.max_prompt_tokens capabilities.limits.max_context_window_tokens model_spec.availableContextTokens`
	outputPaths = `max_tokens outputTokenLimit top_provider.max_completion_tokens max_completion_tokens max_output_tokens
		capabilities.limits.max_output_tokens model_spec.maxCompletionTokens`
	thinksPaths = `capabilities.thinking.supported thinking capabilities.reasoning supports_reasoning model_spec.capabilities.supportsReasoning`
	seesPaths   = `capabilities.image_input.supported capabilities.vision capabilities.supports.vision supports_image_in
		model_spec.capabilities.supportsVision`
)

// A record is one model in a provider's answer.
type record map[string]any

// readAnswer returns the models of a list that states their window. What else it leaves open is marked as guessed.
func readAnswer(body []byte) (models []ai.Model) {
	var list struct {
		Data   []record `json:"data"`
		Models []record `json:"models"`
	}
	if jsonx.Unmarshal(body, &list) != nil && jsonx.Unmarshal(body, &list.Data) != nil { // Together sends a bare array
		return nil
	}
	for _, r := range slices.Concat(list.Data, list.Models) {
		if model := r.model(); model.ID != "" && model.ContextWindow > 0 {
			models = append(models, model)
		}
	}
	return models
}

func (r record) model() ai.Model {
	name, _ := first[string](r, "name")
	id, _ := first[string](r, "id")
	m := ai.Model{ID: cmp.Or(id, strings.TrimPrefix(name, "models/")), ContextWindow: r.count(windowPaths)}
	m.MaxTokens = outputLimit(r.count(outputPaths), m.ContextWindow)
	thinks, thinksKnown := r.can(thinksPaths, "supported_parameters tags", "reasoning")
	sees, seesKnown := r.can(seesPaths, "architecture.input_modalities input_modalities tags", "image", "vision")
	if m.Reasoning = thinks; sees {
		m.Input = []string{"text", "image"}
	}
	if adaptive, known := first[bool](r, "capabilities.thinking.types.adaptive.supported"); known {
		m.Compat = jsonx.Must(map[string]bool{"forceAdaptiveThinking": adaptive})
	}
	prices, priced := r.prices()
	m.Cost, m.Guessed = prices, ai.Guesses{MaxTokens: m.MaxTokens == 0, Cost: !priced, Reasoning: !thinksKnown, Input: !seesKnown}
	return m
}

// first returns the first value of a type at any of some paths.
func first[T any](r record, paths string) (found T, ok bool) {
	for path := range strings.FieldsSeq(paths) {
		var value any = map[string]any(r)
		for key := range strings.SplitSeq(path, ".") {
			object, _ := value.(map[string]any)
			value = object[key]
		}
		if found, ok = value.(T); ok {
			break
		}
	}
	return found, ok
}

func (r record) count(paths string) int {
	for path := range strings.FieldsSeq(paths) {
		if n, _ := first[float64](r, path); n >= 1 && n <= math.MaxInt32 {
			return int(n)
		}
	}
	return 0
}

// can reads an ability from a flag, or else from a list that would hold one of the words for it.
func (r record) can(flagPaths, listPaths string, words ...string) (able, known bool) {
	if able, known = first[bool](r, flagPaths); known {
		return able, true
	}
	list, known := first[[]any](r, listPaths)
	return slices.ContainsFunc(list, func(item any) bool {
		word, _ := item.(string)
		return slices.Contains(words, word)
	}), known
}

// prices reads the form that OpenRouter and Vercel share: dollars a token, as
// text. Plain numbers are left alone, since providers disagree on their unit.
func (r record) prices() (ai.Prices, bool) {
	const dearest = 0.001 // dollars a token; a higher figure has another unit
	read := func(paths string) (float64, bool) {
		text, _ := first[string](r, paths)
		perToken, err := strconv.ParseFloat(text, 64)
		if ok := err == nil && perToken >= 0 && perToken <= dearest; !ok { // a router's price is -1
			return 0, false
		}
		return math.Round(perToken*1e12) / 1e6, true
	}
	input, hasInput := read("pricing.prompt pricing.input")
	output, hasOutput := read("pricing.completion pricing.output")
	if !hasInput || !hasOutput {
		return ai.Prices{}, false
	}
	cacheRead, _ := read("pricing.input_cache_read")
	cacheWrite, _ := read("pricing.input_cache_write")
	return ai.Prices{Input: input, Output: output, CacheRead: cacheRead, CacheWrite: cacheWrite}, true
}
