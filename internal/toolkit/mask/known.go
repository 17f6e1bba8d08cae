package mask

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// minKnownLength is below the length of what is masked, because a bug report leaves out short keys too.
const minKnownLength = 8

// Known collects credentials as they turn up, and forgets none: a token that
// was replaced may still be valid. It is safe for concurrent use, and a nil
// Known collects nothing.
type Known struct {
	mu    sync.Mutex
	names map[string]string // by value
}

// Add notes a credential. A value keeps its first name, so that its mask does not change.
func (k *Known) Add(name, value string) {
	value = strings.TrimSpace(value)
	if k == nil || len(value) < minKnownLength {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.names == nil {
		k.names = map[string]string{}
	}
	if _, known := k.names[value]; !known {
		k.names[value] = name
	}
}

// AddIfSecret notes a header or variable if its name says that it is a credential.
// The others hold such things as regions and paths, which a model must be able to see.
func (k *Known) AddIfSecret(name, value string) {
	if IsSecretName(name) {
		k.Add(name, strings.TrimPrefix(strings.TrimPrefix(value, "Bearer "), "Basic "))
	}
}

// IsSecretName reports whether the name of a header or variable says that it is a credential.
func IsSecretName(name string) bool {
	endings := []string{"key", "token", "secret", "password", "authorization", "-auth", "_auth", "_pat", "cookie"}
	return slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(strings.ToLower(name), end) })
}

// Has reports whether a value has been noted.
func (k *Known) Has(value string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	_, known := k.names[value]
	return known
}

// All returns the credentials in the form that [New] takes.
func (k *Known) All() map[string]string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return maps.Clone(k.names)
}
