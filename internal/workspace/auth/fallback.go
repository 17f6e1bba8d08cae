package auth

import (
	"fmt"
	"strings"
)

// A refusal records that a vendor would not take or renew one access token.
// Another token for the same provider, as after a new sign-in, is tried afresh.
type refusal struct{ access, reason string }

// judgeSignIn says, without using the network, why a sign-in is not expected
// to work, or "" if it is. worthTrying is true where only the vendor can tell for sure.
func (s *Store) judgeSignIn(provider string, c Credential) (problem string, worthTrying bool) {
	s.mu.Lock()
	refused, wasRefused := s.refused[provider]
	s.mu.Unlock()
	account, _ := s.account(provider)
	switch {
	case wasRefused && refused.access == c.Access:
		return refused.reason, true
	case account.hasEnded(c) && !account.canRenew(c):
		return "the sign-in to " + provider + " has expired, and Tau cannot renew it", false
	case account.isForeign(c) && account.foreignProblem != "":
		return account.foreignProblem, true
	}
	return "", true
}

// fromSignIn fills in a source whose saved entry is a sign-in. One that is not
// expected to work gives way to the user's key, if there is one.
func (s *Store) fromSignIn(src source) source {
	problem, worthTrying := s.judgeSignIn(src.provider.ID, src.saved)
	if problem != "" {
		if key := src.fromKey(); key.Ready {
			key.Problem = problem
			return key
		}
	}
	src.Status = Status{Ready: problem == "", Origin: FromSaved, Label: "auth.json", OAuth: true, Problem: problem}
	src.worthTrying = worthTrying
	return src
}

// giveWay makes the user's key replace a sign-in that the vendor refused, for
// the rest of this process. Without a key it changes nothing and reports false,
// so that the next request tries the sign-in again.
func (s *Store) giveWay(provider, reason string) bool {
	src := s.source(provider)
	if !src.OAuth || !src.fromKey().Ready {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refused[provider] = refusal{src.saved.Access, reason}
	return true
}

// OnNotice sets what tells the user that a key is used in place of a sign-in.
func (s *Store) OnNotice(tell func(message string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tell = tell
}

// announce tells the user, once for each provider, that a key replaces its sign-in.
func (s *Store) announce(src source) {
	notice := src.Fallback()
	if notice == "" {
		return
	}
	s.mu.Lock()
	tell, known := s.tell, s.announced[src.provider.ID] == notice
	s.announced[src.provider.ID] = notice
	s.mu.Unlock()
	if tell != nil && !known {
		tell(notice)
	}
}

// Fallback returns the notice for a key that replaces a sign-in, or "" if none does.
func (status Status) Fallback() string {
	if status.Problem == "" || status.OAuth {
		return ""
	}
	origin := status.Label
	if status.Origin == FromDefinition {
		origin = "the provider's apiKey"
	}
	return fmt.Sprintf("Using %s, which is billed apart from your plan, because %s.", origin, status.Problem)
}

// Remedy says how to give a provider credentials that work.
func (s *Store) Remedy(id string) string {
	provider, _ := s.models.Provider(id)
	login := "/login or `tau auth login " + id + "`"
	var advice string
	switch account, hasAccount := s.account(id); {
	case id == "openai-codex" && account.lacksClientID:
		return "sign in with ChatGPT, by /login or `tau auth login openai`, and choose a model of openai"
	case id == "github-copilot":
		return "sign in through a GitHub OAuth app of your own, with " + login
	case hasAccount && !account.lacksClientID:
		advice = "sign in with " + login
	default:
		advice = "store an API key with " + login
	}
	if provider.KeyVariable != "" {
		advice += ", or set " + provider.KeyVariable
	}
	return advice
}

// sentence begins text with a capital letter.
func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }
