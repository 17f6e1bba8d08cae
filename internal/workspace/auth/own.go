package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/workspace/localmodels"
)

// OwnServer describes a provider that the user runs.
type OwnServer struct {
	Address string
	// Variable names the environment variable that gives the address. Tau cannot remove such a server.
	Variable string
	// Problem says why it cannot be used at the moment.
	Problem error
}

// CheckServer reports whether a provider is one that the user runs, and tries to reach it if so. That is one of the
// known servers, or any with an address on this machine or its private network. No other host is contacted.
func (s *Store) CheckServer(ctx context.Context, provider string) (own OwnServer, ok bool) {
	src := s.source(provider)
	if known, ok := serverOf(provider); ok {
		address, label := src.serverURL()
		if own.Address = localmodels.Root(address, known.port); label != savedAddress {
			own.Variable = label
		}
		s.models.Models(provider) // It asks the server, unless that has been done.
		s.mu.Lock()
		defer s.mu.Unlock()
		own.Problem = s.serverProblems[slices.IndexFunc(servers[:], func(other server) bool { return other.provider == provider })]
		return own, address != ""
	}
	base, err := url.Parse(src.provider.BaseURL)
	if err != nil || !isNear(base.Hostname()) {
		return own, false
	}
	dialer := net.Dialer{Timeout: listTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(base.Hostname(), cmp.Or(base.Port(), base.Scheme)))
	if err == nil {
		err = conn.Close()
	}
	return OwnServer{Address: src.provider.BaseURL, Problem: err}, true
}

func isNear(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && (address.IsLoopback() || address.IsPrivate())
}

// RemoveServer deletes what auth.json and models.json say of a provider.
func (s *Store) RemoveServer(ctx context.Context, provider string) error {
	saved := slices.Contains(s.SavedProviders(), provider)
	errUndefined := fmt.Errorf("neither auth.json nor models.json names %s", provider)
	err := jsonfile.Update(ctx, filepath.Join(filepath.Dir(s.path), "models.json"), 0o600, func(doc *jsonfile.Doc) error {
		if doc.JSON("providers", provider) == nil {
			return errUndefined // which leaves the file as it is
		}
		doc.Delete("providers", provider)
		return nil
	})
	if !saved || err != nil && !errors.Is(err, errUndefined) {
		return err
	}
	return s.Logout(ctx, provider)
}
