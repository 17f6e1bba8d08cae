package provider_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/internal/base/jsonx"
)

// sent returns the request that the server gets after change.
func sent(t *testing.T, api string, change func(*ai.Request)) string {
	server := record(t, "")
	req := newRequest(api, server.url)
	change(req)
	complete(t, req)
	return server.request()
}

func writeFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "credentials")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCopilot(t *testing.T) {
	for _, api := range []string{chat, claude, openAI} {
		contains(t, sent(t, api, func(req *ai.Request) { req.Model.Provider = "github-copilot" }),
			"Authorization: Bearer "+key, "X-Initiator: user", "!Vision", "!X-Api-Key")
		contains(t, sent(t, api, func(req *ai.Request) {
			req.Model.Provider, req.Messages = "github-copilot", append(req.Messages, said(api, readCall("a")), result("a", png))
		}), "X-Initiator: agent", "Copilot-Vision-Request: true")
	}
}

func TestOpenCodeGetsTheSessionInEveryProtocol(t *testing.T) {
	for _, api := range []string{chat, claude, openAI, gemini} {
		contains(t, sent(t, api, func(req *ai.Request) {
			req.Model.Provider, req.SessionID, req.CacheRetention = "opencode-go", "s1", "none"
		}), "X-Opencode-Session: s1")
	}
}

func TestSubscriptionTokens(t *testing.T) {
	contains(t, sent(t, claude, func(req *ai.Request) { req.APIKey = "sk-ant-oat01-x" }), "Authorization: Bearer sk-ant-oat01-x", "oauth-2025-04-20", "!X-Api-Key")
	claims := base64.RawURLEncoding.EncodeToString([]byte(`{"https://api.openai.com/auth":{"chatgpt_account_id":"team-1"}}`))
	contains(t, sent(t, codex, func(req *ai.Request) { req.APIKey = "head." + claims + ".mac" }), "Chatgpt-Account-Id: team-1", "Originator: tau")
}

func TestAzureVariables(t *testing.T) {
	useVariables := func(req *ai.Request) {
		req.Env = map[string]string{
			"AZURE_OPENAI_BASE_URL": req.Model.BaseURL + "/openai/v1/", "AZURE_OPENAI_API_VERSION": "preview",
			"AZURE_OPENAI_DEPLOYMENT_NAME_MAP": "other=x, scripted = mine",
		}
		req.Model.Provider, req.Model.BaseURL = "azure", ""
	}
	contains(t, sent(t, azure, useVariables), "/openai/v1/responses?api-version=preview", "Api-Key: "+key, `"model": "mine"`)
	contains(t, sent(t, chat, useVariables), "/openai/v1/chat/completions\n", `"model": "mine"`)
	contains(t, complete(t, newRequest(azure, "")).ErrorMessage, "AZURE_OPENAI_BASE_URL")
}

func TestBedrockSignsWithTheCredentialChain(t *testing.T) {
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", writeFile(t, "[work]\naws_access_key_id=FROMFILE\naws_secret_access_key=s\nregion=eu-west-3\n"))
	with := func(env map[string]string, modelID string) string {
		return sent(t, bedrock, func(req *ai.Request) { req.APIKey, req.Env, req.Model.ID = "", env, modelID })
	}
	contains(t, with(map[string]string{"AWS_PROFILE": "work"}, "m"), "AWS4-HMAC-SHA256 Credential=FROMFILE/", "/eu-west-3/bedrock/aws4_request")
	keys := map[string]string{"AWS_ACCESS_KEY_ID": "GIVEN", "AWS_SECRET_ACCESS_KEY": "s", "AWS_SESSION_TOKEN": "brief", "AWS_REGION": "us-west-2"}
	contains(t, with(keys, "m"), "Credential=GIVEN/", "/us-west-2/", "X-Amz-Security-Token: brief")
	contains(t, with(keys, "arn:aws:bedrock:ap-south-1:1:profile/p"), "/ap-south-1/bedrock/", "%3Aprofile%2Fp/converse-stream")
	contains(t, with(map[string]string{"AWS_BEARER_TOKEN_BEDROCK": "token"}, "m"), "Authorization: Bearer token")

	req := newRequest(bedrock, record(t, "").url)
	req.APIKey = ""
	if reply := complete(t, req); reply.Failure.Kind != ai.FailureAuth {
		t.Errorf("without credentials: %+v", reply)
	}
}

func TestVertexTradesAServiceAccountsKeyForAToken(t *testing.T) {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	tokens := serve(t, func(w http.ResponseWriter, r *http.Request) {
		parts := strings.Split(r.FormValue("assertion")+"..", ".")
		claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
		signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
		digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
		contains(t, string(claims), `"iss":"robot@example.com"`, "auth/cloud-platform")
		if rsa.VerifyPKCS1v15(&private.PublicKey, crypto.SHA256, digest[:], signature) == nil {
			_, _ = io.WriteString(w, `{"access_token":"brief","expires_in":3600}`)
		}
	})
	file := writeFile(t, string(jsonx.Must(map[string]string{
		"type": "service_account", "project_id": "robots", "client_email": "robot@example.com", "token_uri": tokens,
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)})),
	})))
	contains(t, sent(t, vertex, func(req *ai.Request) {
		req.APIKey, req.Env = "", map[string]string{"GOOGLE_APPLICATION_CREDENTIALS": file}
	}), "/v1/projects/robots/locations/global/", "Authorization: Bearer brief")
}

func TestVertexUsesDefaultCredentialsAndKeepsTheToken(t *testing.T) {
	var refreshes atomic.Int32
	tokens := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("refresh_token") == "lasting" {
			refreshes.Add(1)
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"access_token":"brief","expires_in":3600}`)
		}
	})
	server := record(t, "")
	p, req := newProvider(), newRequest(vertex, server.url)
	req.APIKey, req.Env = "", map[string]string{
		"GOOGLE_CLOUD_PROJECT": "mine", "GOOGLE_CLOUD_LOCATION": "europe-west4",
		"GOOGLE_APPLICATION_CREDENTIALS": writeFile(t, "\ufeff"+fmt.Sprintf(
			`{"type":"authorized_user","client_id":"c","client_secret":"s","refresh_token":"lasting","quota_project_id":"billed","token_uri":%q}`, tokens)),
	}
	ai.Complete(t.Context(), p, req)
	ai.Complete(t.Context(), p, req)
	contains(t, server.request(), "/v1/projects/mine/locations/europe-west4/publishers/google/models/scripted:", "Bearer brief", "X-Goog-User-Project: billed")
	if n := refreshes.Load(); n != 1 {
		t.Errorf("%d refreshes", n)
	}
	req.Env["GOOGLE_APPLICATION_CREDENTIALS"] = filepath.Join(t.TempDir(), "missing.json")
	contains(t, complete(t, req).ErrorMessage, "Google Cloud credentials", "missing.json")
}

func TestBedrockSaysHowToLinkIt(t *testing.T) {
	reply := ai.Complete(t.Context(), provider.New(), newRequest(bedrock, nowhere))
	contains(t, reply.ErrorMessage, "bedrock.Protocol()")
}
