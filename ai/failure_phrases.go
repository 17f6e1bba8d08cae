package ai

// What providers say when a request fails, in lower case. No status tells a
// full context from a malformed request, or an empty account from a busy server.

// Each of overflowPhrases is part of a message that its server is on record as
// sending. TestOverflowMessages has those messages, and says where each is from.
var overflowPhrases = []string{
	"prompt is too long",
	"prompt too long",
	"prompt exceeds max length",
	"input is too long",
	"request_too_large",
	"decoded body exceeds",
	"exceed context limit",
	"exceed*context window",
	"context window exceed",
	"context_window_exceeded",
	"context_length_exceeded",
	"maximum context length",
	"maximum prompt length",
	"input token count*exceeds",
	"prompt token count*exceeds the limit",
	"input tokens exceed the configured limit",
	"exceeds the maximum allowed input",
	"exceeded model token limit",
	"exceeds the available context size",
	"context size has been exceeded",
	"but the configured context size is",
	"greater than the context length",
	"longer than the*context length",
	"longer than the maximum model length",
	"reduce the length of the messages",
	"range of input length should be",
	"`inputs` tokens + `max_new_tokens`",
	"`inputs` must have less than",
	"exceeds*context length",
	"context length is only",
	"context length of only",
	"tokens) exceeds the maximum allowed length",
	"max_tokens must be at least 1, got -",
	"too many tokens: total number",
	"too many total text bytes",
	"request payload size exceeds",
}

// oversizedPhrase is OpenAI's for a request above the account's rate, which no wait lets through.
const oversizedPhrase = "input or output tokens must be reduced"

// outOfMemoryPhrase is Ollama's, with status 500, for a model and window that do not fit the machine.
const outOfMemoryPhrase = "model requires more system memory"

// resamplePhrases are for a reply that the server could not parse. Another sample usually does better.
var resamplePhrases = []string{"tool_use_failed", "failed to call a function"} // Groq

// throttledPhrases come before overflowPhrases, because limits on a rate speak of tokens too.
var throttledPhrases = []string{"rate limit", "rate_limit", "too many requests", "throttl", "please wait before trying", "rate increased too quickly"}

// exhaustedPhrases often come with status 429, but waiting does not help.
var exhaustedPhrases = []string{
	"insufficient_quota", "insufficient balance", "insufficient credits", "credit balance is too low",
	"out of budget", "budget has been exceeded",
	"usage_limit_reached", "usage_not_included", "usage_limit_exceeded", // ChatGPT plans
	"usagelimiterror", "usage limit reached", // OpenCode, Z.ai
	"daily quota is used up",                              // what package provider makes of Google's details
	"free-models-per-day", "exceeded_current_quota_error", // OpenRouter, Moonshot
	// Z.ai's codes for a debt, a spent or expired plan, and a model outside the plan. Its words depend on the site.
	"(1113)", "(1304)", "(1308)", "(1309)", "(1310)", "(1311)",
}

var authPhrases = []string{
	"invalid api key", "invalid_api_key", "incorrect api key", "api key not valid", "api key expired", "no api key",
	"authentication_error", "unauthorized", "unauthenticated",
}

// transientPhrases decide when there is no status, as for errors in a stream or from an extension.
var transientPhrases = []string{
	"overloaded", "unavailable", "at capacity", "high demand", "busy", "resource_exhausted", "try again", "retry your request",
	"server error", "server_error", "internal error", "internal_error", "api_error", "bad gateway", "upstream",
	"provider returned*error", "returned an empty response",
	"timeout", "timed out", "network", "connection", "econnre", "socket", "fetch failed", "other side closed",
	"terminated", "unexpected eof", "stream ended", "ended without", "stream disconnected", "stream was interrupted",
}
