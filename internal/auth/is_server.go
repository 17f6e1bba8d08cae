package auth

// IsServer reports whether a provider is one that the user runs, so that signing in asks for its address.
func IsServer(provider string) bool {
	_, ok := serverOf(provider)
	return ok
}
