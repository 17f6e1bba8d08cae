package auth

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

const redacted = "[redacted]"

// Whatever stands in these places of a text is likely to be a secret.
var (
	addressLogin = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s]+@`) })
	queryOrToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s?"]+\?|\bBearer )[^\s"]+`) })
)

// Redact makes text fit to be shown to others. It removes [Store.Secrets], the
// value of each variable that is named like a secret, and the parts of addresses that may hold one.
func (s *Store) Redact(text string) string {
	secrets := s.Secrets()
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); namesASecret(name) && len(value) >= minSecretLength {
			secrets = append(secrets, value)
		}
	}
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, redacted)
	}
	text = addressLogin().ReplaceAllString(text, "://")
	return queryOrToken().ReplaceAllString(text, "${1}"+redacted)
}
