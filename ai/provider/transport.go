package provider

import (
	"context"
	"net/http"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// WithTransport returns a context in which requests to models go through
// transport, and not over the connections that all conversations share.
func WithTransport(ctx context.Context, transport http.RoundTripper) context.Context {
	return wire.WithTransport(ctx, transport)
}

// Connect opens a connection to a model's server in the background, so that the
// next request need not wait for the handshakes. It sends no request and no
// credentials, and is cheap enough to call for each key that a user types.
//
// It does nothing for plain HTTP, nor where a request finds its server by other means than the model's BaseURL.
func Connect(model *ai.Model) {
	byAccount := tuning.Azure.Serves(model) || tuning.Copilot.Serves(model) ||
		slices.Contains([]string{"azure-openai-responses", "google-vertex", "bedrock-converse-stream"}, model.API)
	if !byAccount {
		wire.Connect(model.BaseURL)
	}
}
