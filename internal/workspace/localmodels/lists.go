package localmodels

import (
	"cmp"
	"context"

	"github.com/tau/tau/ai"
)

// LMStudio lists the chat models that LM Studio has downloaded, with the loaded ones first.
func LMStudio(ctx context.Context, server Server) ([]ai.Model, error) {
	var list struct {
		Data []struct {
			ID            string `json:"id"`
			Type          string `json:"type"`
			State         string `json:"state"`
			LoadedContext int    `json:"loaded_context_length"`
			MaxContext    int    `json:"max_context_length"`
		} `json:"data"`
	}
	if err := server.call(ctx, "/api/v0/models", nil, &list); err != nil {
		return nil, err
	}
	var loaded, onDemand []ai.Model
	for _, m := range list.Data {
		model := server.model(m.ID, cmp.Or(m.LoadedContext, m.MaxContext), m.Type == "vlm")
		switch {
		case m.Type == "embeddings":
		case m.State == "loaded":
			loaded = append(loaded, model)
		default:
			onDemand = append(onDemand, model)
		}
	}
	return append(loaded, onDemand...), nil
}

// VLLM lists the models of vLLM, or of any server that has OpenAI's list, such as SGLang.
func VLLM(ctx context.Context, server Server) ([]ai.Model, error) {
	var list struct {
		Data []struct {
			ID      string `json:"id"`
			Context int    `json:"max_model_len"`
		} `json:"data"`
	}
	if err := server.call(ctx, "/v1/models", nil, &list); err != nil {
		return nil, err
	}
	models := make([]ai.Model, len(list.Data))
	for i, m := range list.Data {
		models[i] = server.model(m.ID, m.Context, false)
	}
	return models, nil
}
