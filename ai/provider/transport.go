package provider

import (
	"context"
	"net/http"

	"github.com/tau/tau/ai/provider/internal/wire"
)

// WithTransport returns a context in which requests to models go through
// transport, and not over the connections that all conversations share.
func WithTransport(ctx context.Context, transport http.RoundTripper) context.Context {
	return wire.WithTransport(ctx, transport)
}
