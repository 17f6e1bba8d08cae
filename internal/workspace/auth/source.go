package auth

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/workspace/config"
)

// An Origin is where a provider's credential comes from.
type Origin string

// The origins, from the strongest.
const (
	FromRuntime     Origin = "runtime"
	FromSaved       Origin = "stored"
	FromDefinition  Origin = "definition" // models.json or an extension
	FromEnvironment Origin = "environment"
)

// Status describes a provider's credential without revealing it.
type Status struct {
	Ready  bool
	Origin Origin // empty if nothing is configured
	Label  string // for people, such as "auth.json" or a variable's name
	OAuth  bool
	// Problem says why the provider's sign-in is not expected to work. If Ready
	// is true all the same, the other fields describe the key that replaces it.
	Problem string
}

// A source is a provider's strongest credential, not yet resolved.
type source struct {
	Status
	provider catalog.Provider
	saved    Credential
	env      *environ.Env // the session's, with the credential's own variables
	literal  string       // a key to use as it is
	template string       // a key for [Value]
	bearer   bool         // the key goes in an Authorization header alone
	// worthTrying is set for a sign-in that may work, even if it is not expected to.
	worthTrying bool
}

// Status describes a provider's credential. It runs no command and uses no network.
func (s *Store) Status(provider string) Status { return s.source(provider).Status }

// Has reports whether a provider has credentials that are worth a request if the
// user chooses it. It runs no command and uses no network.
func (s *Store) Has(provider string) bool {
	src := s.source(provider)
	return src.Ready || src.worthTrying
}

func (s *Store) source(id string) source {
	s.mu.Lock()
	saved, key := s.saved[s.entryName(id)], s.runtime[id]
	s.mu.Unlock()
	return s.sourceWith(id, saved, key)
}

func (s *Store) sourceWith(id string, saved Credential, runtimeKey string) source {
	src := source{saved: saved, env: withSaved(s.env, saved.Env), literal: runtimeKey}
	src.provider, _ = s.models.Provider(id)
	switch {
	case src.literal != "":
		src.Status = Status{Ready: true, Origin: FromRuntime, Label: "--api-key"}
	case src.saved.Type == TypeOAuth:
		return s.fromSignIn(src)
	default:
		return src.fromKey()
	}
	return src
}

// fromKey returns src with the strongest key that the user has configured.
func (src source) fromKey() source {
	src.Status, src.worthTrying = Status{}, false
	switch {
	case src.saved.Key != "":
		src.template = src.saved.Key
		src.Status = Status{Ready: resolvable(src.template, src.env), Origin: FromSaved, Label: "auth.json"}
	case src.provider.APIKey != "":
		src.template = src.provider.APIKey
		src.Status = Status{Ready: resolvable(src.template, src.env), Origin: FromDefinition, Label: "apiKey"}
	default:
		src.fromEnvironment()
	}
	return src
}

func (src *source) fromEnvironment() {
	env := src.env
	variables := []string{src.provider.KeyVariable}
	if src.provider.ID == "anthropic" {
		variables = []string{"ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_OAUTH_TOKEN", src.provider.KeyVariable}
	}
	name := firstSet(env, variables...)
	src.literal, src.bearer = env.Get(name), name == "ANTHROPIC_AUTH_TOKEN"
	if name == "" {
		name = ambient(src.provider.ID, env)
	}
	if _, isServer := serverOf(src.provider.ID); isServer {
		_, name = src.serverURL()
	}
	if name != "" {
		src.Status = Status{Ready: missingVariable(src.provider, env) == "", Origin: FromEnvironment, Label: name}
	}
}

func firstSet(env *environ.Env, names ...string) string {
	for _, name := range names {
		if name != "" && env.Get(name) != "" {
			return name
		}
	}
	return ""
}

// missingVariable returns the first variable that a provider's address needs and lacks.
func missingVariable(provider catalog.Provider, env *environ.Env) string {
	if provider.ID == "azure" && provider.BaseURL == "" && firstSet(env, "AZURE_OPENAI_BASE_URL", "AZURE_OPENAI_RESOURCE_NAME") == "" {
		return "AZURE_OPENAI_BASE_URL"
	}
	for _, part := range strings.Split(provider.BaseURL, "{")[1:] {
		if name, _, _ := strings.Cut(part, "}"); env.Get(name) == "" {
			return name
		}
	}
	return ""
}

// ambient names the sign that a cloud's own credentials are set up. The
// protocol's package reads them, and only when the provider is used.
func ambient(provider string, env *environ.Env) string {
	switch provider {
	case "amazon-bedrock":
		return firstSet(env, "AWS_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_WEB_IDENTITY_TOKEN_FILE",
			"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI")
	case "google-vertex":
		if firstSet(env, "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT") != "" && hasGoogleCredentials(env) {
			return "application default credentials"
		}
	}
	return ""
}

func hasGoogleCredentials(env *environ.Env) bool {
	path := env.Get("GOOGLE_APPLICATION_CREDENTIALS")
	if path == "" {
		dir := config.ExpandHome("~/.config")
		if runtime.GOOS == "windows" {
			dir = os.Getenv("APPDATA")
		}
		path = filepath.Join(dir, "gcloud", "application_default_credentials.json")
	}
	_, err := os.Stat(path)
	return err == nil
}

// Unready says what is missing for each provider that the user has begun to set up.
func (s *Store) Unready() (reasons []string) {
	for _, provider := range s.models.Providers() {
		if reason := s.Missing(provider.ID); reason != "" {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// Missing says what a provider lacks. It is "" for one that is ready, or that the user has not begun to set up.
func (s *Store) Missing(id string) string {
	src := s.source(id)
	_, hasAccount := s.account(id)
	switch {
	case src.Ready:
	case src.OAuth:
		return src.Problem + "; " + s.Remedy(id)
	case src.Origin == FromEnvironment:
		return id + " also needs " + missingVariable(src.provider, src.env)
	case src.Origin != "":
		return "the key of " + id + " (" + src.Label + ") names a variable that is not set"
	case src.provider.KeyVariable == "" && !hasAccount && !IsServer(id):
		return id + ` has no key; if its server wants none, give it any "apiKey" in models.json`
	}
	return ""
}
