// Package localmodels asks llama.cpp, Ollama, LM Studio and vLLM servers which
// models they have, and how much context each one really gets.
package localmodels

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/version"
)

const (
	maxResponseBytes = 16 << 20
	// unknownContext is the guess where a server does not say.
	unknownContext = 32_768
)

// ErrNeedsKey is wrapped by the error for a server that wants a key, or another one.
var ErrNeedsKey = errors.New("the server wants a valid API key")

// A Lister lists the models of one kind of server.
type Lister func(ctx context.Context, server Server) ([]ai.Model, error)

// A Server is where to ask.
type Server struct {
	Root    string // see [Root]
	APIKey  string
	Headers map[string]string
}

// Root returns a server's address without "/v1". One typed without a scheme
// gets HTTP, and the usual port if it has none.
func Root(address, usualPort string) string {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		if u, err := url.Parse("http://" + address); err == nil {
			u.Host = net.JoinHostPort(cmp.Or(u.Hostname(), "127.0.0.1"), cmp.Or(u.Port(), usualPort))
			address = u.String()
		}
	}
	return strings.TrimSuffix(strings.TrimRight(address, "/"), "/v1")
}

// call gets path, or posts body to it if there is one, and decodes the answer into v.
func (s Server) call(ctx context.Context, path string, body, v any) error {
	method, payload := http.MethodGet, []byte(nil)
	if body != nil {
		method, payload = http.MethodPost, jsonx.Must(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, s.Root+path, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", version.UserAgent)
	request.Header.Set("Content-Type", "application/json")
	if s.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+s.APIKey)
	}
	for name, value := range s.Headers {
		request.Header.Set(name, value)
	}
	// A redirect would take the key and the headers along.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden:
		return ErrNeedsKey
	default:
		return fmt.Errorf("%s answered with status %d", request.URL.Redacted(), response.StatusCode)
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponseBytes))
	if err == nil && jsonx.Unmarshal(data, v) != nil {
		return fmt.Errorf("%s did not answer with a list of models", request.URL.Redacted())
	}
	return err
}

// model returns a model that speaks plain Chat Completions.
func (s Server) model(id string, contextWindow int, vision bool) ai.Model {
	model := ai.Model{
		ID: id, API: "openai-completions", BaseURL: s.Root + "/v1", Input: []string{"text"},
		ContextWindow: cmp.Or(max(contextWindow, 0), unknownContext),
		Compat:        compat(nil),
		Guessed:       ai.Guesses{ContextWindow: contextWindow <= 0, MaxTokens: contextWindow <= 0},
	}
	model.MaxTokens = min(model.ContextWindow/2, 32_768)
	if vision {
		model.Input = append(model.Input, "image")
	}
	return model
}

// compat leaves out what only OpenAI's own servers know.
func compat(more map[string]any) []byte {
	return jsonx.Must(jsonx.Merge(map[string]any{
		"supportsStore": false, "supportsDeveloperRole": false, "maxTokensField": "max_tokens",
	}, more))
}
