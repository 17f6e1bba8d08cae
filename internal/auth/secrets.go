package auth

import (
	"maps"
	"slices"
	"strings"
)

// minSecretLength leaves out placeholders such as "none" or "ollama", which are ordinary words.
const minSecretLength = 8

// Secrets returns the keys and tokens that the store knows, the longest first,
// so that a caller can mask them. It runs no command and uses no network: what
// a command prints is known once a request has needed it.
func (s *Store) Secrets() []string {
	s.mu.Lock()
	saved := maps.Clone(s.saved)
	secrets := slices.Concat(slices.Collect(maps.Values(s.runtime)), slices.Collect(maps.Values(s.printed)))
	s.mu.Unlock()
	for _, credential := range saved {
		secrets = append(secrets, credential.Access, credential.Refresh, writtenValue(credential.Key, credential.Env))
		for name, value := range credential.Env {
			if namesASecret(name) {
				secrets = append(secrets, value)
			}
		}
	}
	for _, provider := range s.models.Providers() {
		env := saved[provider.ID].Env
		secrets = append(secrets, writtenValue(provider.APIKey, env))
		for _, name := range keyVariables(provider) {
			secrets = append(secrets, getenv(name, nil))
		}
		secrets = append(secrets, s.headerSecrets(provider.ID, env)...)
	}
	secrets = append(secrets, getenv("AWS_SECRET_ACCESS_KEY", nil), getenv("AWS_SESSION_TOKEN", nil))
	for i := range secrets {
		secrets[i] = strings.TrimSpace(strings.TrimPrefix(secrets[i], "Bearer "))
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecretLength })
	slices.Sort(secrets)
	slices.SortStableFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(secrets)
}

func (s *Store) headerSecrets(provider string, env map[string]string) (secrets []string) {
	for name, text := range s.models.Headers(providerAsSuch(provider)) {
		if namesASecret(name) {
			secrets = append(secrets, writtenValue(text, env))
		}
	}
	return secrets
}

// writtenValue is [Value] for text that is no command, and "" for one that is.
func writtenValue(text string, env map[string]string) string {
	if strings.HasPrefix(text, "!") {
		return ""
	}
	value, _ := expand(text, env) // a variable that is not set holds no secret
	return value
}

// namesASecret reports whether a header or a variable holds a secret, judging by its name.
func namesASecret(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"key", "token", "secret", "password", "authorization", "cookie"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// rememberPrinted keeps the latest secret that was resolved for a purpose, for [Store.Secrets].
func (s *Store) rememberPrinted(purpose, secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.printed[purpose] = secret
}
