package hook

import (
	"encoding/json"

	"github.com/tau/tau/ai"
)

// Context carries the conversation, without system messages, before each request.
type Context struct {
	// Messages is the handler's to replace, for this request only. The messages
	// themselves are shared: change copies.
	Messages ai.Messages `json:"messages"`
	Trace
}

// ContextWithSystem follows [Context], with the system messages in place. One must stay first.
type ContextWithSystem Context

// ProviderHeaders carries a request's HTTP headers, by their names in lower case.
type ProviderHeaders struct {
	// Headers is the handler's to change. A missing or empty one is not sent.
	Headers map[string]string `json:"headers"`
}

// ProviderRequest carries a request's body.
type ProviderRequest struct {
	// Payload is the handler's to replace.
	Payload json.RawMessage `json:"payload"`
	Trace
}

// ProviderResponse carries the head of a provider's response.
type ProviderResponse struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
}

// ProviderStreamEvent carries one event of a provider's stream, as it was sent.
type ProviderStreamEvent struct {
	Provider string          `json:"provider"`
	API      string          `json:"api"`
	Model    string          `json:"model"`
	Data     json.RawMessage `json:"data"`
}
