// Package catwalk turns the model database of Charm's catwalk
// (https://github.com/charmbracelet/catwalk, MIT) into the files that
// [github.com/tau/tau/ai/catalog] reads.
//
// Only facts about models are taken from it. Addresses, headers and the names
// of variables are Tau's own, so a refresh cannot send a key somewhere else.
package catwalk

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tau/tau/internal/atomicfile"
	"github.com/tau/tau/internal/jsonx"
)

// Provider is a provider as catwalk describes it.
type Provider struct {
	ID           string  `json:"id"`
	DefaultModel string  `json:"default_large_model_id"`
	Models       []Model `json:"models"`
}

// Model is a model as catwalk describes it.
type Model struct {
	ID              string   `json:"id"`
	Name            string   `json:"name"`
	In              float64  `json:"cost_per_1m_in"`
	Out             float64  `json:"cost_per_1m_out"`
	InCached        float64  `json:"cost_per_1m_in_cached"`
	OutCached       float64  `json:"cost_per_1m_out_cached"`
	ContextWindow   int      `json:"context_window"`
	MaxTokens       int      `json:"default_max_tokens"`
	CanReason       bool     `json:"can_reason"`
	ReasoningLevels []string `json:"reasoning_levels"`
	Images          bool     `json:"supports_attachments"`
}

// Write writes dir/ID.json for each of Tau's providers that has models in
// source, with its default model first. It returns the number of models.
func Write(dir string, source []Provider) (int, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return 0, err
	}
	total := 0
	for _, rule := range rules() {
		entries := rule.entries(source)
		if len(entries) == 0 {
			continue
		}
		if err := atomicfile.Write(filepath.Join(dir, rule.id+".json"), encode(entries), 0o644); err != nil {
			return total, err
		}
		total += len(entries)
	}
	if total == 0 {
		return 0, errors.New("the data has no model of a known provider")
	}
	return total, nil
}

func (r rule) entries(source []Provider) (entries []entry) {
	for _, provider := range source {
		if !slices.Contains(r.from, provider.ID) {
			continue
		}
		for _, model := range provider.Models {
			listed := slices.ContainsFunc(entries, func(e entry) bool { return e.ID == model.ID })
			if model.ID == "" || listed || r.keep != nil && !r.keep(model.ID) {
				continue
			}
			at := len(entries)
			if provider.ID == r.from[0] && model.ID == provider.DefaultModel {
				at = 0
			}
			entries = slices.Insert(entries, at, r.convert(model))
		}
	}
	return entries
}

// encode puts each model on a line of its own, which keeps diffs readable.
func encode(entries []entry) []byte {
	lines := make([][]byte, len(entries))
	for i, e := range entries {
		lines[i] = jsonx.Must(e)
	}
	return slices.Concat([]byte("[\n"), bytes.Join(lines, []byte(",\n")), []byte("\n]\n"))
}
