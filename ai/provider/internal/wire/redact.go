package wire

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tau/tau/ai/internal/reply"
)

const (
	redacted = "[redacted]"
	// minSecret spares placeholders such as "local", which may be ordinary words.
	minSecret = 8
)

// secrets returns the values in a request that may be credentials.
func secrets(key, address string, header http.Header) []string {
	found := []string{key}
	for name, values := range header {
		if !isPublicHeader(name) {
			for _, value := range values {
				found = append(found, strings.TrimPrefix(value, "Bearer "))
			}
		}
	}
	if u, err := url.Parse(address); err == nil {
		query := u.Query()
		query.Del("api-version")
		for _, values := range query {
			found = append(found, values...)
		}
	}
	return slices.DeleteFunc(found, func(secret string) bool { return len(secret) < minSecret })
}

func isPublicHeader(name string) bool {
	switch name {
	case "Accept", "Content-Type", "Host", "User-Agent", "Anthropic-Beta", "Anthropic-Version":
		return true
	}
	return false
}

// redact takes secrets out of an error, since servers echo them and errors are stored.
func redact(err error, secrets []string) error {
	if err == nil {
		return nil
	}
	clean := &reply.Error{Message: err.Error()}
	if known, ok := errors.AsType[*reply.Error](err); ok {
		clean.Failure = known.Failure
	}
	for _, secret := range secrets {
		clean.Message = redactCut(strings.ReplaceAll(clean.Message, secret, redacted), secret)
	}
	return clean
}

// redactCut removes the start of a secret that an [excerpt] ends in.
func redactCut(message, secret string) string {
	end := strings.LastIndex(message, ellipsis)
	for n := min(end, len(secret)); n >= minSecret; n-- {
		if strings.HasSuffix(message[:end], secret[:n]) {
			return message[:end-n] + redacted + message[end:]
		}
	}
	return message
}
