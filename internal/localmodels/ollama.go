package localmodels

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tau/tau/ai"
)

type ollamaList struct {
	Models []struct {
		Name    string `json:"name"`
		Context int    `json:"context_length"` // of a running model
	} `json:"models"`
}

type ollamaDetails struct {
	Parameters   string         `json:"parameters"`
	Capabilities []string       `json:"capabilities"`
	Info         map[string]any `json:"model_info"`
	RemoteHost   string         `json:"remote_host"`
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
	details := make([]ollamaDetails, len(pulled.Models))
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
		model := server.model(m.Name, max(inUse[m.Name], details[i].context()), can("vision"))
		if can("thinking") {
			model.Reasoning, model.ThinkingLevelMap = true, only([]string{"low", "medium", "high"})
			model.ThinkingLevelMap[ai.ThinkingOff] = new("none")
		}
		models = append(models, model)
	}
	return models, nil
}

// context returns the window to ask for: the one that the user has set, or else
// a modest one. A model's maximum can take far more memory than its weights.
func (d ollamaDetails) context() int {
	for line := range strings.Lines(d.Parameters) {
		if value, ok := strings.CutPrefix(line, "num_ctx"); ok {
			size, _ := strconv.Atoi(strings.TrimSpace(value))
			return size
		}
	}
	architecture, _ := d.Info["general.architecture"].(string)
	trained, _ := d.Info[architecture+".context_length"].(float64)
	if d.RemoteHost != "" {
		return int(trained) // it takes none of the user's memory
	}
	wanted, _ := strconv.Atoi(os.Getenv("OLLAMA_CONTEXT_LENGTH"))
	wanted = cmp.Or(max(wanted, 0), unknownContext)
	return min(wanted, cmp.Or(int(trained), wanted))
}
