package workspace

import (
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/internal/workspace/auth"
)

// Credentials returns the values of all credentials that Tau knows, each with a
// name. It runs no command, so a key that a command prints is known from the
// first request that uses it.
func (w *Workspace) Credentials() map[string]string {
	providers := w.Catalog.Providers()
	for _, name := range customaryKeyVariables(providers) {
		w.Secrets.Add(name, w.Env.Get(name))
	}
	for _, provider := range providers {
		w.noteConfiguredKey(provider.ID, provider.APIKey, nil)
	}
	// The files are read anew, because another process may have refreshed a token.
	for _, file := range []string{"auth.json", "mcp-auth.json"} {
		var saved map[string]auth.Credential
		_ = jsonfile.Read(filepath.Join(w.AgentDir, file), &saved) // their owners report what is wrong
		for owner, credential := range saved {
			if file != "auth.json" {
				owner = "mcp" // its keys are long, and hold addresses
			}
			w.noteSaved(owner, credential)
		}
	}
	return w.Secrets.All()
}

func customaryKeyVariables(providers []catalog.Provider) []string {
	names := strings.Fields("ANTHROPIC_AUTH_TOKEN ANTHROPIC_OAUTH_TOKEN AWS_BEARER_TOKEN_BEDROCK AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_CONTAINER_AUTHORIZATION_TOKEN")
	names = slices.Grow(names, len(providers))
	for _, provider := range providers {
		names = append(names, provider.KeyVariable)
	}
	return names
}

// KeyVariables returns the names of the environment variables from which a
// provider may take its credentials: the customary ones, and those that the user's files name.
func (w *Workspace) KeyVariables() []string {
	// Amazon's libraries fail on an id without its secret, where they would otherwise try a profile.
	names := append(customaryKeyVariables(w.Catalog.Providers()), "AWS_ACCESS_KEY_ID")
	for _, provider := range w.Catalog.Providers() {
		names = append(names, auth.Variables(provider.APIKey)...)
		for header, text := range w.Catalog.Headers(&ai.Model{Provider: provider.ID}) {
			if mask.IsSecretName(header) {
				names = append(names, auth.Variables(text)...)
			}
		}
	}
	var saved map[string]auth.Credential
	_ = jsonfile.Read(filepath.Join(w.AgentDir, "auth.json"), &saved) // its owner reports what is wrong
	for _, credential := range saved {
		names = append(names, auth.Variables(credential.Key)...)
	}
	return names
}

func (w *Workspace) noteSaved(owner string, credential auth.Credential) {
	w.noteConfiguredKey(owner, credential.Key, credential.Env)
	w.Secrets.Add(owner, credential.Access)
	w.Secrets.Add(owner, credential.Refresh)
	for name, value := range credential.Env {
		w.Secrets.AddIfSecret(name, value)
	}
}

func (w *Workspace) noteConfiguredKey(owner, text string, env map[string]string) {
	if text == "" || strings.HasPrefix(text, "!") {
		return
	}
	key, _ := auth.Value(context.Background(), text, w.Env.With(env)) // an unset variable holds no secret
	// The mask names the variable where there is one, so that a model can use it in a command.
	if variable := strings.Trim(text, "${}"); key != "" && w.Env.Get(variable) == key {
		owner = variable
	}
	w.Secrets.Add(owner, key)
}

// notingCredentials is a provider that remembers what each request was authorized with.
type notingCredentials struct {
	ai.Provider
	workspace *Workspace
}

func (n notingCredentials) Stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	var sent mask.Known
	sent.Add(req.Model.Provider, req.APIKey)
	for _, values := range []map[string]string{req.Headers, req.Env} {
		for name, value := range values {
			sent.AddIfSecret(name, value)
		}
	}
	for value, name := range sent.All() {
		if known := &n.workspace.Secrets; !known.Has(value) {
			n.workspace.Credentials() // first, since it knows better names
			known.Add(name, value)
		}
	}
	return n.Provider.Stream(ctx, req)
}
