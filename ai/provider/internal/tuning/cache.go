package tuning

import (
	"cmp"
	"net/http"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// Caching is what a request asks of the provider's prompt cache.
type Caching struct {
	On   bool
	Long bool
	// Key names the conversation. It is empty when caching is off.
	Key string
}

// CachingOf returns the request's caching, at a provider that may support long retention.
func CachingOf(req *ai.Request, supportsLong bool) Caching {
	const maxKey = 64 // OpenAI's limit on prompt_cache_key
	retention := cmp.Or(req.CacheRetention, wire.Env(req, "PI_CACHE_RETENTION"))
	if retention == "none" {
		return Caching{}
	}
	return Caching{On: true, Long: retention == "long" && supportsLong, Key: req.SessionID[:min(len(req.SessionID), maxKey)]}
}

// Marker is Anthropic's cache_control.
type Marker struct {
	Type string `json:"type"`
	TTL  string `json:"ttl,omitempty"`
}

// Marker returns the mark for the end of a prefix to cache, or nil.
func (c Caching) Marker() *Marker {
	switch {
	case c.Long:
		return &Marker{Type: "ephemeral", TTL: "1h"}
	case c.On:
		return &Marker{Type: "ephemeral"}
	}
	return nil
}

// SetAffinity names the conversation in the headers, which lets a provider route it to the machine that has its cache.
func (c Caching) SetAffinity(header http.Header, names ...string) {
	if c.Key == "" {
		return
	}
	for _, name := range names {
		header.Set(name, c.Key)
	}
}
