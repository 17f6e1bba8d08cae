package responses

import (
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// This file has what OpenAI demands of requests that a ChatGPT plan pays for:
// https://developers.openai.com/siwc/token-sharing-open-source/preview-limitations

const (
	planNamespace = "tau"
	planRefuses   = "background conversation max_output_tokens max_tool_calls metadata moderation multi_agent previous_response_id " +
		"prompt prompt_cache_retention safety_identifier temperature top_logprobs top_p truncation user"
)

// fitToPlan takes out the members that a plan refuses, and groups the tools in a namespace.
func fitToPlan(fields wire.Object) {
	for name := range strings.FieldsSeq(planRefuses) {
		delete(fields, name)
	}
	if functions, ok := fields["tools"].([]tool); ok {
		fields["tools"] = []wire.Object{{"type": "namespace", "name": planNamespace, "description": "Tools on the user's machine.", "tools": functions}}
	}
}

// namespace returns the namespace of an earlier call. The API wants the one
// that its tool is in now, and a session can change between a plan and a key.
func (r *request) namespace(call ai.ToolCall) string {
	switch {
	case r.compat.Plan:
		return planNamespace
	case call.Namespace == planNamespace:
		return ""
	}
	return call.Namespace
}
