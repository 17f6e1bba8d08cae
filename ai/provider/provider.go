// Package provider reaches language models over HTTP, in whichever protocol each speaks.
package provider

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/ai/provider/internal/anthropic"
	"github.com/tau/tau/ai/provider/internal/bedrock"
	"github.com/tau/tau/ai/provider/internal/completions"
	"github.com/tau/tau/ai/provider/internal/gemini"
	"github.com/tau/tau/ai/provider/internal/responses"
)

// New returns a provider that picks the protocol by the model's API; see [APIs].
// It is safe for concurrent use. Keep it for the length of a conversation: it
// remembers what it has encoded, so that each request costs only its new messages.
func New() ai.Provider { return newRouter() }

// APIs returns the values of [ai.Model.API] that [New] knows, in alphabetical order.
func APIs() []string { return slices.Sorted(maps.Keys(newRouter())) }

type router map[string]ai.Provider

func newRouter() router {
	chat, openAI, google := completions.New(), responses.New(), gemini.New()
	return router{
		"openai-completions":      chat,
		"mistral-conversations":   chat,
		"openai-responses":        openAI,
		"azure-openai-responses":  openAI,
		"openai-codex-responses":  openAI,
		"anthropic-messages":      anthropic.New(),
		"google-generative-ai":    google,
		"google-vertex":           google,
		"bedrock-converse-stream": bedrock.New(),
	}
}

func (r router) Stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	if protocol, ok := r[req.Model.API]; ok {
		return protocol.Stream(ctx, req)
	}
	return reply.Stream(ctx, req.Model, func(context.Context, *reply.Builder) error {
		return fmt.Errorf("the api %q of %s is not one of %s", req.Model.API, req.Model.Ref(), strings.Join(APIs(), ", "))
	})
}
