package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/workspace/oauth"
)

const (
	// refreshMargin is the life that a token needs when a request starts.
	refreshMargin  = time.Minute
	refreshTimeout = 30 * time.Second
)

var (
	errNoRenewal  = errors.New("it is not one that Tau can renew")
	errRenewLater = errors.New("cannot reach the server that renews")
	errExpired    = errors.New("has expired")
)

// failureOf says whether a request may work later after an error from [Store.Authorize].
func failureOf(err error) *ai.Failure {
	if errors.Is(err, errRenewLater) {
		return &ai.Failure{Kind: ai.FailureTransient}
	}
	return &ai.Failure{Kind: ai.FailureAuth}
}

// mayPass tells a network that is not up yet, as after a laptop's sleep, from a sign-in that has ended.
func mayPass(err error) bool {
	if refusal, ok := errors.AsType[*oauth.Error](err); ok {
		return refusal.Status >= http.StatusInternalServerError || refusal.Status == http.StatusTooManyRequests
	}
	_, unreachable := errors.AsType[*url.Error](err)
	return unreachable
}

// A rotation is a refreshed credential that may not be on disk yet. The server
// has spent the old one, so it is kept until it is.
type rotation struct {
	replaces string // the old access token
	next     Credential
}

func (c Credential) expiresWithin(d time.Duration) bool {
	return c.Expires <= float64(time.Now().Add(d).UnixMilli())
}

// Expired reports whether c is a token that needs refreshing.
func (c Credential) Expired() bool { return c.Type == TypeOAuth && c.expiresWithin(0) }

// BearerToken returns a provider's OAuth token, refreshed if it would not last for validFor.
func (s *Store) BearerToken(ctx context.Context, provider string, validFor time.Duration) (string, error) {
	s.Reload()
	saved, _ := s.Saved(provider)
	if saved.Type != TypeOAuth {
		return "", fmt.Errorf("%s is not signed in with an account", provider)
	}
	grant, err := s.oauthGrant(ctx, provider, saved, max(validFor, refreshMargin))
	account, _ := s.account(provider)
	if saved, _ = s.Saved(provider); err == nil && validFor > 0 && !account.lasting && saved.expiresWithin(validFor) {
		return "", fmt.Errorf("even a new token of %s lasts less than %s", provider, validFor)
	}
	return grant.APIKey, err
}

// Renew returns a token in place of one that a server rejected before its time.
func (s *Store) Renew(ctx context.Context, provider, rejected string) (string, error) {
	fresh, err := s.refresh(ctx, provider, Credential{Access: rejected})
	return fresh.Access, err
}

func (s *Store) oauthGrant(ctx context.Context, provider string, credential Credential, validFor time.Duration) (Grant, error) {
	account, _ := s.account(provider)
	if !account.lasting && credential.expiresWithin(validFor) {
		switch refreshed, err := s.refresh(ctx, provider, credential); {
		case err == nil:
			credential = refreshed
		case ctx.Err() != nil:
			return Grant{}, context.Cause(ctx)
		case credential.Expires == 0 && errors.Is(err, errNoRenewal): // a token that names no end
		case credential.Expired() && mayPass(err):
			return Grant{}, fmt.Errorf("%w the sign-in to %s: %w", errRenewLater, provider, err)
		case credential.Expired():
			return Grant{}, fmt.Errorf("the sign-in to %s %w: %w; %s", provider, errExpired, err, s.Remedy(provider))
		}
	}
	if account.Grant == nil {
		return Grant{APIKey: credential.Access}, nil
	}
	return account.Grant(ctx, credential)
}

// refresh renews stale once across all processes. The caller may stop waiting,
// but an exchange that has begun goes on, or its rotated token would be lost.
func (s *Store) refresh(ctx context.Context, provider string, stale Credential) (Credential, error) {
	account, _ := s.account(provider)
	if saved, _ := s.Saved(provider); !account.canRenew(saved) {
		return Credential{}, errNoRenewal
	}
	var fresh *Credential
	done := make(chan error, 1)
	s.refreshing.Go(func() {
		done <- s.modify(ctx, func() (_ edits, err error) {
			s.mu.Lock()
			name := s.entryName(provider)
			s.mu.Unlock()
			current := s.entry(name)
			if fresh, err = s.renew(context.WithoutCancel(ctx), provider, account, stale, current); err != nil || fresh == current {
				return nil, err
			}
			return edits{name: fresh}, nil
		})
	})
	select {
	case <-ctx.Done():
		return Credential{}, context.Cause(ctx)
	case err := <-done:
		if fresh == nil {
			return Credential{}, err
		}
		return *fresh, nil // if saving failed, the next request tries again
	}
}

// renew runs while auth.json is locked, and returns the entry that it should have.
func (s *Store) renew(ctx context.Context, provider string, account Account, stale Credential, current *Credential) (*Credential, error) {
	if current == nil || current.Type != TypeOAuth {
		return nil, errors.New("another process signed out")
	}
	if current.Access != stale.Access && !current.Expired() {
		return current, nil // another process was first
	}
	latest := *current
	s.mu.Lock()
	pending, ok := s.unsaved[provider]
	s.mu.Unlock()
	if ok && pending.replaces == current.Access && pending.next.Access != current.Access {
		if latest = pending.next; !latest.expiresWithin(refreshMargin) {
			return &latest, nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	next, err := account.Refresh(ctx, latest)
	if err != nil {
		return nil, err
	}
	next.Type = TypeOAuth
	s.mu.Lock()
	s.unsaved[provider] = rotation{current.Access, next}
	s.mu.Unlock()
	return &next, nil
}
