package auth

import "slices"

// A Method is one way to sign in to one provider: a row of the /login list.
type Method struct {
	Provider string
	Type     string // TypeOAuth or TypeAPIKey
	Name     string
	// LacksClientID marks a sign-in that cannot begin until the user's settings have a client id.
	LacksClientID bool
}

// Kind says what the user needs for a method.
func (m Method) Kind() string {
	switch {
	case m.Type == TypeOAuth && m.Provider == "openrouter":
		return "account"
	case m.Type == TypeOAuth:
		return "subscription"
	case m.Provider == NewServer:
		return "any server"
	case IsServer(m.Provider):
		return "local server"
	}
	return "API key"
}

// Methods returns every way to sign in. Those that work for most people come
// first, and those that lack a client id last.
func (s *Store) Methods() []Method {
	var methods []Method
	if _, taken := s.models.Provider(NewServer); s.path != "" && !taken {
		methods = append(methods, Method{Provider: NewServer, Type: TypeAPIKey, Name: "An OpenAI-compatible server"})
	}
	for _, p := range s.models.Providers() {
		account, hasAccount := s.account(p.ID)
		if account.lacksClientID {
			account.Name += " (needs your own client id)"
		}
		if hasAccount {
			methods = append(methods, Method{p.ID, TypeOAuth, account.Name, account.lacksClientID})
		}
		if !hasAccount || p.KeyVariable != "" || p.APIKey != "" {
			methods = append(methods, Method{Provider: p.ID, Type: TypeAPIKey, Name: p.Name})
		}
	}
	slices.SortStableFunc(methods, func(a, b Method) int { return a.rank() - b.rank() })
	return methods
}

func (m Method) rank() int {
	isKeyOf := func(providers ...string) bool { return m.Type == TypeAPIKey && slices.Contains(providers, m.Provider) }
	groups := []bool{
		m.Type == TypeOAuth && m.Provider == "openai",
		isKeyOf("anthropic"),
		m.Type == TypeOAuth && !m.LacksClientID,
		isKeyOf("openai", "google", "openrouter"),
		m.Provider == NewServer || IsServer(m.Provider),
		!m.LacksClientID,
		true,
	}
	return slices.Index(groups, true)
}
