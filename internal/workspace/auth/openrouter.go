package auth

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace/oauth"
)

// loginOpenRouter needs no client id, and ends with an ordinary API key that the
// user controls: https://openrouter.ai/docs/guides/overview/auth/oauth
func (s *Store) loginOpenRouter(ctx context.Context, ui UI) (Credential, error) {
	redirect, err := oauth.Listen("http://localhost/callback")
	if err != nil {
		return Credential{}, err
	}
	defer redirect.Close()
	code, err := redirect.Authorize(ctx, "https://openrouter.ai/auth", url.Values{"callback_url": {redirect.URL()}, "key_label": {"Tau"}}, Browser(ui))
	if err != nil {
		return Credential{}, err
	}
	body := jsonx.Must(map[string]string{"code": code.Form.Get("code"), "code_verifier": code.Form.Get("code_verifier"), "code_challenge_method": "S256"})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://openrouter.ai/api/v1/auth/keys", bytes.NewReader(body))
	if err != nil {
		return Credential{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	var issued struct {
		Key string `json:"key"`
	}
	if err = s.oauth.Do(request, &issued); err == nil && issued.Key == "" {
		err = errors.New("the sign-in server sent no key")
	}
	// A saved key may be a command or name variables. What a server sent must be neither.
	return Credential{Type: TypeAPIKey, Key: strings.NewReplacer("$", "$$", "!", "$!").Replace(issued.Key)}, err
}
