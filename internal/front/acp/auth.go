package acp

import (
	"context"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/internal/workspace"
)

const (
	terminalMethod = "terminal"
	savedMethod    = "saved"
	howToSignIn    = "Run tau in a terminal and use /login, or give the editor a variable such as ANTHROPIC_API_KEY to pass on."
)

// authMethod returns the way to sign in. The protocol forbids asking for a
// secret in a form, so without a terminal the user has to sign in elsewhere.
func (s *server) authMethod() sdk.AuthMethod {
	if s.client.Load().Auth.Terminal {
		return sdk.AuthMethod{Terminal: &sdk.AuthMethodTerminalInline{
			Id: terminalMethod, Name: "Sign in", Args: s.LoginArgs,
			Description: new("Use a subscription, an API key, or the address of a local server."),
		}}
	}
	return sdk.AuthMethod{Agent: &sdk.AuthMethodAgent{Id: savedMethod, Name: "Use Tau's saved sign-in", Description: new(howToSignIn)}}
}

// Authenticate succeeds once any model has credentials.
func (s *server) Authenticate(_ context.Context, request sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	var done sdk.AuthenticateResponse
	if request.MethodId != savedMethod && request.MethodId != terminalMethod {
		return done, invalid("there is no such way to sign in: " + string(request.MethodId))
	}
	space, err := s.workspace("")
	if err != nil {
		return done, failure(err)
	}
	defer space.Auth.Close()
	for _, provider := range space.Catalog.Providers() {
		if s.Session.APIKey != "" || space.Auth.Has(provider.ID) {
			return done, nil
		}
	}
	return done, sdk.NewRequestError(codeAuthRequired, "Tau has no credentials yet. "+howToSignIn, nil)
}

// workspace opens a folder's configuration without a session.
func (s *server) workspace(dir string) (*workspace.Workspace, error) {
	return workspace.Open(workspace.Options{Dir: dir, AgentDir: s.Session.AgentDir, Trust: s.Session.Trust, Env: s.Session.Env})
}

// Logout is not offered, because the protocol's request names no provider. /logout does.
func (*server) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}
