package responses

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/hosts"
	"github.com/tau/tau/ai/provider/internal/wire"
	"github.com/tau/tau/internal/base/jsonx"
)

const codexAPI = "openai-codex-responses"

func codexTarget(req *ai.Request) (hosts.Target, error) {
	header := wire.Bearer(req.APIKey)
	header.Set("Accept", "text/event-stream")
	header.Set("Openai-Beta", "responses=experimental")
	header.Set("Originator", "tau")
	if account := accountOf(req.APIKey); account != "" {
		header.Set("Chatgpt-Account-Id", account)
	}
	base := strings.TrimRight(cmp.Or(req.Model.BaseURL, "https://chatgpt.com/backend-api"), "/")
	base = strings.TrimSuffix(strings.TrimSuffix(base, "/responses"), "/codex")
	url, err := wire.Endpoint(req, base, "/codex/responses")
	return hosts.Target{URL: url, Header: header, Model: req.Model.ID}, err
}

// accountOf returns the ChatGPT account that an access token names. A gateway's key names none.
func accountOf(token string) string {
	var claims struct {
		Auth struct {
			Account string `json:"chatgpt_account_id"`
		} `json:"https://api.openai.com/auth"`
	}
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	payload, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil || jsonx.Unmarshal(payload, &claims) != nil {
		return ""
	}
	return claims.Auth.Account
}

// codexInstructions allows for the endpoint refusing a request without instructions.
func codexInstructions(prompt string) string { return cmp.Or(prompt, "Help the user.") }
