package localmodels

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/ollamamodel"
)

type ollamaList struct {
	Models []struct {
		Name    string `json:"name"`
		Context int    `json:"context_length"` // of a running model
	} `json:"models"`
}

// Ollama lists the chat models that an Ollama server has pulled.
func Ollama(ctx context.Context, server Server) ([]ai.Model, error) {
	var pulled, running ollamaList
	if err := server.call(ctx, "/api/tags", nil, &pulled); err != nil {
		return nil, err
	}
	_ = server.call(ctx, "/api/ps", nil, &running) // it only refines the context sizes
	inUse := map[string]int{}
	for _, m := range running.Models {
		inUse[m.Name] = m.Context
	}
	details := make([]ollamamodel.Details, len(pulled.Models))
	var group errgroup.Group
	group.SetLimit(8)
	for i, m := range pulled.Models {
		group.Go(func() error { return server.call(ctx, "/api/show", map[string]string{"model": m.Name}, &details[i]) })
	}
	_ = group.Wait() // a model without details is listed with defaults
	var models []ai.Model
	for i, m := range pulled.Models {
		can := func(capability string) bool { return slices.Contains(details[i].Capabilities, capability) }
		if len(details[i].Capabilities) > 0 && !can("completion") {
			continue
		}
		window := max(inUse[m.Name], details[i].Window())
		if details[i].InCloud(m.Name) {
			window = details[i].Maximum() // it takes none of the user's memory
		}
		model := server.model(m.Name, window, can("vision"))
		if can("thinking") {
			model.Reasoning, model.ThinkingLevelMap = true, only([]string{"low", "medium", "high"})
			model.ThinkingLevelMap[ai.ThinkingOff] = new("none")
		}
		models = append(models, model)
	}
	return models, nil
}
