package config

// Tau holds the settings that Pi lacks. A bundled extension reads its own with [Store.Raw].
type Tau struct {
	// ExtensionRuntime is what runs TypeScript extensions.
	ExtensionRuntime string `json:"extensionRuntime"`
	// CommandYieldSeconds is how long a model waits for a command that has no timeout. Zero means for ever.
	CommandYieldSeconds float64 `json:"commandYieldSeconds"`
	// KeepRunning lets a session go on when the terminal in which it was started closes.
	KeepRunning bool `json:"keepRunning"`
	// IdleExitMinutes is how long a session that nothing shows may be idle before it ends. Zero means for ever.
	IdleExitMinutes float64 `json:"idleExitMinutes"`
	// Attention shows the state in the terminal's title, and calls a user who may be looking elsewhere.
	Attention bool `json:"attention"`
	// OAuthClientIDs gives, by provider, the client id to sign in with.
	OAuthClientIDs map[string]string `json:"oauthClientIds"`
	// HostID names this installation to OpenAI. The first Sign in with ChatGPT makes it.
	HostID string `json:"hostId"`
}

// bundled has the names of the other settings under "tau", to catch a misspelt one.
type bundled struct {
	Sandbox        any `json:"sandbox"`
	Remote         any `json:"remote"`
	ProtectedPaths any `json:"protectedPaths"`
	PermissionGate struct {
		Ask   any `json:"ask"`
		Allow any `json:"allow"`
	} `json:"permissionGate"`
}
