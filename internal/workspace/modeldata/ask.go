package modeldata

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/version"
)

var errNoList = errors.New("the server has no list of models")

// CanAsk reports whether a model's server may have a list of models with their limits.
func CanAsk(model *ai.Model) bool {
	_, _, ok := listAddress(model)
	return ok
}

// listAddress returns the address of the list, and the header that takes the key if that is no bearer token.
func listAddress(model *ai.Model) (address *url.URL, keyHeader string, ok bool) {
	base, err := url.Parse(model.BaseURL)
	// OpenAI's own list has ids alone.
	if err != nil || base.Host == "" || base.Host == "api.openai.com" || strings.Contains(model.BaseURL, "{") {
		return nil, "", false
	}
	versioned := base
	if !strings.HasSuffix(strings.TrimRight(base.Path, "/"), "/v1") {
		versioned = base.JoinPath("v1")
	}
	// Both paged lists hold at most 1,000 models a page, far more than they have.
	switch api := model.API; {
	case api == "openai-completions" || api == "openai-responses" || model.Provider == "github-copilot":
		return base.JoinPath("models"), "", true
	case api == "mistral-conversations":
		return versioned.JoinPath("models"), "", true
	case api == "anthropic-messages":
		return withQuery(versioned.JoinPath("models"), "limit", "1000"), "X-Api-Key", true
	case api == "google-generative-ai":
		return withQuery(base.JoinPath("models"), "pageSize", "1000"), "X-Goog-Api-Key", true
	}
	return nil, "", false
}

func withQuery(address *url.URL, name, value string) *url.URL {
	query := address.Query()
	query.Set(name, value)
	address.RawQuery = query.Encode()
	return address
}

func ask(ctx context.Context, req *ai.Request) ([]ai.Model, error) {
	address, keyHeader, ok := listAddress(req.Model)
	if !ok {
		return nil, errNoList
	}
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	get.Header = listHeader(req, keyHeader)
	// A redirect would take the key to a server that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(get)
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		return nil, quoted.Err // the address may hold a key
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status/100 == 3 || slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, status):
		return nil, errNoList
	case status != http.StatusOK:
		return nil, fmt.Errorf("%s answered %d %s", address.Host, status, http.StatusText(status))
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxListBytes))
	if err != nil {
		return nil, err
	}
	return readAnswer(body), nil
}

func listHeader(req *ai.Request, keyHeader string) http.Header {
	header := http.Header{"User-Agent": {version.UserAgent}, "Accept": {"application/json"}}
	if req.Model.API == "anthropic-messages" {
		header.Set("Anthropic-Version", "2023-06-01")
	}
	if req.APIKey != "" && keyHeader != "" {
		header.Set(keyHeader, req.APIKey)
	} else if req.APIKey != "" {
		header.Set("Authorization", "Bearer "+req.APIKey)
	}
	for name, value := range req.Headers {
		if header.Set(name, value); value == "" {
			header.Del(name)
		}
	}
	return header
}
