package ai

import (
	"slices"
	"strings"
	"testing"
)

// Servers' messages for a full context, by where they are on record.
var overflowMessages = []string{
	// In llama-server's program, and from its answers.
	"request (10009 tokens) exceeds the available context size (4096 tokens), try increasing it",
	"Context size has been exceeded.",
	// In vLLM's tracebacks.
	"The decoder prompt (length 322) is longer than the maximum model length of 256.",
	// In LiteLLM's table of errors, from Anthropic, OpenAI, and Hugging Face's TGI.
	"input length and `max_tokens` exceed context limit: 188240 + 21333 > 200000",
	"Input tokens exceed the configured limit of 272000 tokens.",
	"`inputs` tokens + `max_new_tokens` must be <= 4096",
	// As Pi records them from the services.
	"prompt is too long: 213462 tokens > 200000 maximum",                         // Anthropic
	"Request exceeds the maximum size (request_too_large)",                       // Anthropic
	"Your input exceeds the context window of this model",                        // OpenAI
	"(context_length_exceeded)",                                                  // OpenAI
	"This endpoint's maximum context length is 8 tokens",                         // OpenRouter
	"Input length 9 exceeds the maximum allowed input length of 8 tokens.",       // OpenRouter
	"The input token count (9) exceeds the maximum number of tokens allowed (8)", // Gemini
	"Input is too long for requested model",                                      // Bedrock
	"This model's maximum prompt length is 8 but the request contains 9 tokens",  // xAI
	"Please reduce the length of the messages or completion",                     // Groq
	"The input (9 tokens) is longer than the model's context length (8 tokens).", // Together
	"prompt token count of 9 exceeds the limit of 8",                             // Copilot
	"invalid params, context window exceeds limit",                               // MiniMax
	"Your request exceeded model token limit: 8 (requested: 9)",                  // Kimi
	"Prompt too long", "Prompt exceeds max length", "model_context_window_exceeded", // Z.ai
	"Range of input length should be [1, 8]",                                                                        // Alibaba
	"Upstream request failed: decoded body exceeds 50331648 bytes",                                                  // OpenCode
	"tokens to keep from the initial prompt is greater than the context length",                                     // LM Studio
	"Prompt has 9 tokens, but the configured context size is 8 tokens",                                              // DS4
	"Input validation error: `inputs` must have less than 8 tokens. Given: 9",                                       // Text Generation Inference
	"the input length exceeds the context length",                                                                   // Ollama
	"You passed 9 input tokens and requested 0 output tokens. However, the model's context length is only 8 tokens", // vLLM
	"max_tokens must be at least 1, got -1.",                                                                        // vLLM
	"However, the model is loaded with context length of only 8 tokens, which is not enough.",                       // LM Studio
	"Input length (9 tokens) exceeds the maximum allowed length (8 tokens).",                                        // SGLang
	"too many tokens: total number of tokens in the prompt cannot exceed 8",                                         // Cohere
	"too many total text bytes: 9 > 8",                                                                              // Bedrock
	"Request payload size exceeds the limit: 20971520 bytes.",                                                       // Google
}

func TestOverflowMessages(t *testing.T) {
	for _, message := range overflowMessages {
		if kind := failureKind(400, strings.ToLower(message)); kind != FailureOverflow {
			t.Errorf("%q is of kind %d", message, kind)
		}
	}
	for _, phrase := range overflowPhrases {
		if !slices.ContainsFunc(overflowMessages, func(message string) bool { return mentions(strings.ToLower(message), []string{phrase}) }) {
			t.Errorf("no server is on record as saying %q", phrase)
		}
	}
}

func TestWordsThatOutrankTheStatus(t *testing.T) {
	if kind := failureKind(429, "limit 8, requested 9. the input or output tokens must be reduced in order to run successfully. (rate_limit_exceeded)"); kind != FailureOverflow {
		t.Errorf("a request above the rate is of kind %d", kind)
	}
	if kind := failureKind(400, "failed to call a function. please adjust your prompt. (tool_use_failed)"); kind != FailureTransient {
		t.Errorf("a call that the server could not parse is of kind %d", kind)
	}
}
