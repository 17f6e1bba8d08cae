// Package tuning works out a request's settings from its options and its model.
package tuning

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Compat reads the model's compat object over the defaults in v.
func Compat(model *ai.Model, v any) error {
	if len(model.Compat) == 0 || string(model.Compat) == "null" {
		return nil
	}
	if err := jsonx.Unmarshal(model.Compat, v); err != nil {
		return fmt.Errorf("the compat settings of %s are not valid: %w", model.Ref(), err)
	}
	return nil
}

// Vendor recognizes a service by a provider's id or by the address that it is at.
type Vendor struct {
	// ID also matches ids that go on after a hyphen, such as "zai-coding-cn".
	ID string
	// Domains are separated by spaces, and match their subdomains too.
	Domains string
}

// Serves reports whether the model is at this vendor.
func (v Vendor) Serves(model *ai.Model) bool {
	if v.ID != "" && strings.HasPrefix(model.Provider+"-", v.ID+"-") {
		return true
	}
	for domain := range strings.FieldsSeq(v.Domains) {
		if !strings.Contains(model.BaseURL, domain) {
			continue // this runs for every vendor in every request, and parsing is the slow part
		}
		if u, err := url.Parse(model.BaseURL); err == nil && strings.HasSuffix("."+u.Hostname(), "."+domain) {
			return true
		}
	}
	return false
}

// The vendors that several protocols know.
var (
	OpenAI     = Vendor{Domains: "api.openai.com"}
	OpenRouter = Vendor{ID: "openrouter", Domains: "openrouter.ai"}
	OpenCode   = Vendor{ID: "opencode", Domains: "opencode.ai"}
	Copilot    = Vendor{ID: "github-copilot", Domains: "githubcopilot.com"}
	Azure      = Vendor{ID: "azure", Domains: "openai.azure.com ai.azure.com cognitiveservices.azure.com"}
)

// MaxTokens returns the limit on output, or zero if there is none. Many
// servers refuse a limit that does not fit in the window beside the prompt.
func MaxTokens(req *ai.Request, promptTokens int) int {
	if req.MaxTokens == 0 && req.Model.Guessed.MaxTokens {
		return 0
	}
	limit, window := cmp.Or(req.MaxTokens, req.Model.MaxTokens), req.Model.ContextWindow
	if window <= 0 {
		return limit
	}
	// The count is an estimate: allow for a quarter more, but never starve the reply because of it.
	const slack, enough = 1024, 8192
	room := window - promptTokens*5/4 - slack
	return min(limit, max(room, min(enough, window/8)))
}

// Sampling sets the model's samplingParams, and then the request's temperature, in an OpenAI-style body.
func Sampling(req *ai.Request, fields map[string]any) error {
	var params map[string]json.RawMessage
	var byLevel map[ai.ThinkingLevel]map[string]json.RawMessage
	for name, target := range map[string]any{"samplingParams": &params, "samplingParamsByThinkingLevel": &byLevel} {
		if raw := req.Model.Extra[name]; raw != nil && jsonx.Unmarshal(raw, target) != nil {
			return fmt.Errorf("the %s of %s must be an object", name, req.Model.Ref())
		}
	}
	for _, layer := range []map[string]json.RawMessage{params, byLevel[ThinkingOf(req).Level]} {
		for name, value := range layer {
			fields[name] = value
		}
	}
	if req.Temperature != nil {
		fields["temperature"] = *req.Temperature
	}
	return nil
}
