package localmodels

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/ai"
)

type llamaModel struct {
	ID   string `json:"id"`
	Meta struct {
		Context        int `json:"n_ctx"`
		TrainedContext int `json:"n_ctx_train"`
	} `json:"meta"`
	// Only a router gives the rest.
	TrainedContext int `json:"context_length"`
	Status         struct {
		Value string   `json:"value"`
		Args  []string `json:"args"`
	} `json:"status"`
	Architecture struct {
		Inputs  []string `json:"input_modalities"`
		Outputs []string `json:"output_modalities"`
	} `json:"architecture"`
}

type llamaProps struct {
	Autoload *bool `json:"models_autoload"`
	Defaults struct {
		Context int `json:"n_ctx"` // of one slot
	} `json:"default_generation_settings"`
	Modalities struct {
		Vision bool `json:"vision"`
	} `json:"modalities"`
	Template string `json:"chat_template"`
	Caps     struct {
		Efforts []string `json:"reasoning_effort_levels"`
	} `json:"chat_template_caps"`
}

// LlamaCpp lists the model of a llama-server, or those of a router, with the
// loaded ones first. It never makes a router load one.
func LlamaCpp(ctx context.Context, server Server) ([]ai.Model, error) {
	var list struct {
		Data []llamaModel `json:"data"`
	}
	if err := server.call(ctx, "/v1/models", nil, &list); err != nil {
		return nil, err
	}
	// The list is public, so only this shows whether a key is needed. A proxy may lack it.
	var shared llamaProps
	if err := server.call(ctx, "/props", nil, &shared); errors.Is(err, ErrNeedsKey) {
		return nil, err
	}
	var ready, onDemand []ai.Model
	for _, m := range list.Data {
		if slices.Contains(m.Architecture.Outputs, "decisions") {
			continue // it cannot chat
		}
		switch m.Status.Value {
		case "":
			ready = append(ready, m.describe(server, shared))
		case "loaded", "sleeping":
			var own llamaProps
			_ = server.call(ctx, "/props?autoload=false&model="+url.QueryEscape(m.ID), nil, &own) // the list has the essentials
			ready = append(ready, m.describe(server, own))
		default:
			if shared.Autoload == nil || *shared.Autoload {
				onDemand = append(onDemand, m.describe(server, llamaProps{}))
			}
		}
	}
	return append(ready, onDemand...), nil
}

func (m llamaModel) describe(server Server, props llamaProps) ai.Model {
	window := cmp.Or(props.Defaults.Context, m.Meta.Context, m.plannedContext(), m.Meta.TrainedContext)
	model := server.model(m.ID, window, props.Modalities.Vision || slices.Contains(m.Architecture.Inputs, "image"))
	kwargs := map[string]any{"enable_thinking": map[string]string{"$var": "thinking.enabled"}}
	efforts := slices.DeleteFunc(props.Caps.Efforts, func(effort string) bool { return !ai.ThinkingLevel(effort).Valid() })
	switch {
	case len(efforts) > 0:
		kwargs["reasoning_effort"] = map[string]any{"$var": "thinking.effort", "omitWhenOff": true}
	case strings.Contains(props.Template, "enable_thinking"):
		efforts = []string{string(ai.ThinkingMedium)} // a switch has one level
	default:
		return model
	}
	model.Reasoning, model.ThinkingLevelMap = true, only(efforts)
	model.Compat = compat(map[string]any{"thinkingFormat": "chat-template", "chatTemplateKwargs": kwargs})
	return model
}

// plannedContext returns the context size that a router will give one slot of the model, or zero.
func (m llamaModel) plannedContext() int {
	args := m.Status.Args
	number := func(names ...string) (n int) {
		if i := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(names, arg) }); i >= 0 && i+1 < len(args) {
			n, _ = strconv.Atoi(args[i+1])
		}
		return n
	}
	size := cmp.Or(number("--ctx-size", "-c"), m.TrainedContext)
	if slices.Contains(args, "--kv-unified") {
		return size
	}
	return size / max(number("--parallel", "-np"), 1)
}

// only returns a map that offers these levels and "off".
func only(efforts []string) map[ai.ThinkingLevel]*string {
	levels := map[ai.ThinkingLevel]*string{}
	for _, level := range ai.ThinkingLevels()[1:] {
		if levels[level] = nil; slices.Contains(efforts, string(level)) {
			levels[level] = new(string(level))
		}
	}
	return levels
}
