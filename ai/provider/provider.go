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
	"github.com/tau/tau/ai/provider/internal/completions"
	"github.com/tau/tau/ai/provider/internal/gemini"
	"github.com/tau/tau/ai/provider/internal/responses"
)

// A Protocol is one that [New] knows only when it is given it, so that other
// programs do not link what it needs. Package bedrock has one.
type Protocol struct {
	// API is the value of [ai.Model.API] that it serves.
	API string
	New func() ai.Provider
}

// New returns a provider that picks the protocol by the model's API; see [APIs].
// It is safe for concurrent use. Keep it for the length of a conversation: it
// remembers what it has encoded, so that each request costs only its new messages.
func New(more ...Protocol) ai.Provider { return newRouter(more) }

// APIs returns the values of [ai.Model.API] that [New] knows, in alphabetical order.
func APIs(more ...Protocol) []string { return newRouter(more).apis() }

type router map[string]ai.Provider

func newRouter(more []Protocol) router {
	chat, openAI, google := completions.New(), responses.New(), gemini.New()
	r := router{
		"openai-completions":     chat,
		"mistral-conversations":  chat,
		"openai-responses":       openAI,
		"azure-openai-responses": openAI,
		"openai-codex-responses": openAI,
		"anthropic-messages":     anthropic.New(),
		"google-generative-ai":   google,
		"google-vertex":          google,
	}
	for _, protocol := range more {
		r[protocol.API] = protocol.New()
	}
	return r
}

func (r router) apis() []string { return slices.Sorted(maps.Keys(r)) }

func (r router) Stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	if protocol, ok := r[req.Model.API]; ok {
		return protocol.Stream(ctx, req)
	}
	return reply.Stream(ctx, req.Model, func(context.Context, *reply.Builder) error {
		if req.Model.API == "bedrock-converse-stream" {
			return fmt.Errorf("%s needs Amazon Bedrock, which this program does not link: give bedrock.Protocol() to provider.New or to harness.Options.Protocols", req.Model.Ref())
		}
		return fmt.Errorf("the api %q of %s is not one of %s", req.Model.API, req.Model.Ref(), strings.Join(r.apis(), ", "))
	})
}
