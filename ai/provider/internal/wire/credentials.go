package wire

import (
	"errors"
	"net"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
)

// IsKey reports whether key is a real one, rather than empty or a marker such
// as "<authenticated>", which stands for a cloud's own credentials.
func IsKey(key string) bool {
	return key != "" && !strings.HasPrefix(key, "<") && key != "gcp-vertex-credentials"
}

// NoCredentials returns the error for a cloud's credentials that could not be had.
func NoCredentials(cloud string, cause error) error {
	err := &reply.Error{Message: "Cannot get " + cloud + " credentials: " + cause.Error()}
	err.Kind = ai.FailureAuth
	if _, unreachable := errors.AsType[*net.OpError](cause); unreachable {
		err.Kind = ai.FailureTransient
	}
	return err
}
