package ai

// What providers say when a request fails, in lower case. No status tells a
// full context from a malformed request, or an empty account from a busy server.

var overflowPhrases = []string{
	"prompt is too long",                   // Anthropic
	"exceed context limit",                 // Anthropic, counting max_tokens
	"request_too_large",                    // Anthropic, counting bytes
	"context_length_exceeded",              // OpenAI and its imitators
	"context length exceeded",              // Fireworks
	"exceed*context window",                // OpenAI Responses
	"context window exceed",                // MiniMax
	"context_window_exceeded",              // Z.ai, Bedrock
	"contextwindowexceeded",                // LiteLLM
	"maximum context length",               // OpenAI, OpenRouter, DeepSeek, Mistral, vLLM
	"input token count*exceeds",            // Gemini
	"input is too long",                    // Bedrock
	"maximum prompt length",                // xAI
	"reduce the length of the messages",    // Groq, Cerebras
	"exceeds the available context size",   // llama.cpp
	"exceed_context_size",                  // llama.cpp
	"context size has been exceeded",       // llama.cpp, while generating
	"greater than the context length",      // LM Studio
	"prompt too long",                      // Ollama, Z.ai
	"prompt exceeds max length",            // Z.ai
	"longer than the*context length",       // Together, SGLang
	"longer than the maximum model length", // vLLM
	"exceeds the maximum allowed input",    // OpenRouter
	"prompt token count*exceeds the limit", // GitHub Copilot
	"exceeded model token limit",           // Moonshot
	"range of input length should be",      // Alibaba
	"`inputs` tokens + `max_new_tokens`",   // Hugging Face
	"too many tokens",                      // Cohere
}

// throttledPhrases come before overflowPhrases, because limits on a rate speak of tokens too.
var throttledPhrases = []string{"rate limit", "rate_limit", "too many requests", "throttl", "please wait before trying"}

// exhaustedPhrases often come with status 429, but waiting does not help.
var exhaustedPhrases = []string{
	"insufficient_quota", "insufficient balance", "insufficient credits", "credit balance is too low",
	"usage_limit_reached", "usage_not_included", "out of budget", "budget has been exceeded",
}

var authPhrases = []string{
	"invalid api key", "invalid_api_key", "incorrect api key", "api key not valid", "api key expired", "no api key",
	"authentication_error", "unauthorized", "unauthenticated",
}

// transientPhrases decide when there is no status, as for errors in a stream or from an extension.
var transientPhrases = []string{
	"overloaded", "unavailable", "at capacity", "high demand", "resource_exhausted", "try again", "retry your request",
	"server error", "server_error", "internal error", "api_error", "bad gateway", "provider returned error", "upstream",
	"timeout", "timed out", "network", "connection", "econnre", "socket", "fetch failed", "other side closed",
	"terminated", "unexpected eof", "stream ended", "ended without",
}
