package piapi

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/google/uuid"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/ai/provider/bedrock"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/toolkit/toolargs"
)

var builtinModels = sync.OnceValue(func() *catalog.Catalog { return catalog.New("") })

// ModelRef names a model. A whole model decodes as one.
type ModelRef struct {
	Provider string `json:"provider"`
	ID       string `json:"id"`
}

func aiObject() protocol.Object {
	return protocol.Object{ // protocol: ai
		"model":          protocol.Pure(func(ref ModelRef) *ai.Model { return builtinModels().Find(ref.Provider, ref.ID) }),
		"models":         protocol.Pure(func(provider string) []*ai.Model { return builtinModels().Models(provider) }),
		"providers":      protocol.Getter(builtinProviders),
		"providerList":   protocol.Getter(providerList),
		"apis":           protocol.Getter(func() []string { return provider.APIs(bedrock.Protocol()) }),
		"keyVariable":    protocol.Pure(keyVariable),
		"thinkingLevels": protocol.Pure((*ai.Model).ThinkingLevels),
		"clampThinking":  protocol.Pure(modelAtLevel.clamp),
		"cost":           protocol.Pure(pricedUsage.cost),
		"isOverflow":     protocol.Pure(replyInWindow.overflowed),
		"isTransient":    protocol.Pure(func(reply *ai.AssistantMessage) bool { return failedAs(ai.FailureTransient, reply, 0) }),
		"currentSystem":  protocol.Pure(currentSystem),
		"validate":       protocol.Func(validate),
		"uuid":           protocol.Func(func(context.Context, struct{}) (uuid.UUID, error) { return uuid.NewV7() }),
	}
}

func builtinProviders() (ids []string) {
	for _, provider := range builtinModels().Providers() {
		ids = append(ids, provider.ID)
	}
	return ids
}

type providerInfo struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	KeyVariable string `json:"keyVariable"`
}

func providerList() (list []providerInfo) {
	for _, p := range builtinModels().Providers() {
		list = append(list, providerInfo{p.ID, p.Name, p.KeyVariable})
	}
	return list
}

func keyVariable(id string) string {
	provider, _ := builtinModels().Provider(id)
	return provider.KeyVariable
}

type modelAtLevel struct {
	Model ai.Model         `json:"model"`
	Level ai.ThinkingLevel `json:"level"`
}

func (p modelAtLevel) clamp() ai.ThinkingLevel { return p.Model.ClampThinking(p.Level) }

type pricedUsage struct {
	Prices ai.Prices `json:"prices"`
	Usage  ai.Usage  `json:"usage"`
}

func (p pricedUsage) cost() ai.Cost { return p.Prices.Of(p.Usage) }

type replyInWindow struct {
	Reply  ai.AssistantMessage `json:"reply"`
	Window int                 `json:"contextWindow"`
}

func (p replyInWindow) overflowed() bool { return failedAs(ai.FailureOverflow, &p.Reply, p.Window) }

func failedAs(kind ai.FailureKind, reply *ai.AssistantMessage, window int) bool {
	failure := ai.Classify(reply, &ai.Model{ContextWindow: window})
	return failure != nil && failure.Kind == kind
}

type system struct {
	Message *ai.SystemMessage `json:"message"`
	Prompt  string            `json:"prompt"`
}

func currentSystem(messages ai.Messages) system {
	current := ai.CurrentSystem(messages)
	return system{current, current.Prompt()}
}

type arguments struct {
	Schema json.RawMessage `json:"schema"`
	Values json.RawMessage `json:"arguments"`
}

func validate(_ context.Context, p arguments) (json.RawMessage, error) {
	return toolargs.Check(p.Schema, p.Values)
}
