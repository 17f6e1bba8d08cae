// Package hosts knows the services that resell models over several protocols,
// each with its own way to find the endpoint and to authenticate.
package hosts

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// Target is where a request goes.
type Target struct {
	URL    string
	Header http.Header
	// Model is the model's name in the request.
	Model string
}

// Resolve returns the target for a protocol's path. The header is how the
// protocol's own vendor takes the key; a reseller may replace it.
func Resolve(req *ai.Request, path string, header http.Header) (Target, error) {
	target := Target{Header: header, Model: req.Model.ID}
	switch model := req.Model; {
	case model.API == "azure-openai-responses" || model.API == "openai-completions" && tuning.Azure.Serves(model):
		return azure(req, path)
	case tuning.Copilot.Serves(model):
		target.Header = copilotHeader(req)
	case tuning.OpenCode.Serves(model) && req.SessionID != "":
		header.Set("X-Opencode-Session", req.SessionID) // it routes by this, whether or not caching is on
	case model.Provider == "cloudflare-ai-gateway":
		// The key is the gateway's. In the usual header it would be passed on to the model's vendor.
		target.Header = wire.Key("Cf-Aig-Authorization", wire.Bearer(req.APIKey).Get("Authorization"))
	}
	var err error
	target.URL, err = wire.Endpoint(req, req.Model.BaseURL, path)
	return target, err
}

func copilotHeader(req *ai.Request) http.Header {
	header := wire.Bearer(req.APIKey)
	header.Set("Openai-Intent", "conversation-edits")
	header.Set("X-Initiator", initiator(req.Messages))
	if req.Model.AcceptsImages() && slices.ContainsFunc(req.Messages, hasImage) {
		header.Set("Copilot-Vision-Request", "true")
	}
	return header
}

// initiator tells Copilot whether a person's message caused the request, which is what it bills.
func initiator(messages []ai.Message) string {
	for _, message := range slices.Backward(messages) {
		switch message.(type) {
		case *ai.UserMessage:
			return "user"
		case *ai.AssistantMessage, *ai.ToolResultMessage:
			return "agent"
		}
	}
	return "user"
}

func hasImage(message ai.Message) bool {
	switch m := message.(type) {
	case *ai.UserMessage:
		return len(m.Content.Images()) > 0
	case *ai.ToolResultMessage:
		return len(m.Content.Images()) > 0
	}
	return false
}

func azure(req *ai.Request, path string) (Target, error) {
	base := req.Model.BaseURL
	if isAzureProvider(req.Model) {
		if resource := wire.Env(req, "AZURE_OPENAI_RESOURCE_NAME"); resource != "" {
			base = "https://" + resource + ".openai.azure.com"
		}
		base = cmp.Or(wire.Env(req, "AZURE_OPENAI_BASE_URL"), base)
	}
	if base == "" {
		return Target{}, errors.New("set AZURE_OPENAI_BASE_URL or AZURE_OPENAI_RESOURCE_NAME to use Azure OpenAI")
	}
	header := wire.Bearer(req.APIKey)
	if req.Model.API == "azure-openai-responses" {
		header = wire.Key("Api-Key", req.APIKey)
		if !strings.Contains(base, "api-version=") {
			path += "?api-version=" + url.QueryEscape(cmp.Or(wire.Env(req, "AZURE_OPENAI_API_VERSION"), "v1"))
		}
	}
	endpoint, err := wire.Endpoint(req, azureAPIRoot(base), path)
	return Target{URL: endpoint, Header: header, Model: deployment(req)}, err
}

// isAzureProvider keeps Azure's variables from redirecting a provider that the user defined with an address of its own.
func isAzureProvider(model *ai.Model) bool {
	return model.Provider == "azure" || model.API == "azure-openai-responses"
}

// azureAPIRoot turns the addresses that Azure's portal shows for a resource into that of its OpenAI API.
func azureAPIRoot(base string) string {
	u, err := url.Parse(base)
	if err != nil || !(tuning.Vendor{Domains: tuning.Azure.Domains}).Serves(&ai.Model{BaseURL: base}) {
		return base
	}
	switch strings.TrimRight(u.Path, "/") {
	case "", "/openai", "/openai/v1/responses":
		u.Path = "/openai/v1"
	}
	return u.String()
}

func deployment(req *ai.Request) string {
	for pair := range strings.SplitSeq(wire.Env(req, "AZURE_OPENAI_DEPLOYMENT_NAME_MAP"), ",") {
		if id, name, _ := strings.Cut(pair, "="); strings.TrimSpace(id) == req.Model.ID {
			return cmp.Or(strings.TrimSpace(name), req.Model.ID)
		}
	}
	return req.Model.ID
}

// Versioned returns version and path, or path alone if the model's baseUrl already ends in the version.
func Versioned(model *ai.Model, version, path string) string {
	if strings.HasSuffix(strings.TrimRight(model.BaseURL, "/"), version) {
		return path
	}
	return version + path
}
