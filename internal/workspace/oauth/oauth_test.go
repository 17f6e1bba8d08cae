package oauth_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/tau/tau/internal/workspace/oauth"
)

// authorize runs a code flow in which answer gets the redirect address and the state.
func authorize(t *testing.T, answer func(redirect, state string) string) string {
	t.Helper()
	redirect, err := oauth.Listen("http://127.0.0.1/callback")
	if err != nil {
		t.Fatal(err)
	}
	defer redirect.Close()
	var page *url.URL
	code, err := redirect.Authorize(t.Context(), "https://login.invalid/authorize", nil, oauth.Browser{
		Open:  func(address string) { page, _ = url.Parse(address) },
		Paste: func(context.Context) (string, error) { return answer(redirect.URL(), page.Query().Get("state")), nil },
	})
	if err != nil {
		return err.Error()
	}
	return code.Form.Get("code")
}

func TestWhatPeoplePaste(t *testing.T) {
	for text, want := range map[string]string{
		"abc":                                   "abc",
		" abc#STATE\n":                          "abc",
		"code=abc&state=STATE":                  "abc",
		"'http://x/cb?code=a\n bc&state=STATE'": "abc",
		"http://x/cb?code=abc&state=old":        "what was pasted belongs to another sign-in",
		"http://x/authorize?state=STATE":        "what was pasted holds no code",
		"http://x/cb?error=denied&state=STATE":  `the sign-in server refused: "denied"`,
	} {
		if got := authorize(t, func(_, state string) string { return strings.ReplaceAll(text, "STATE", state) }); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestACallbackWithoutTheStateIsIgnored(t *testing.T) {
	got := authorize(t, func(redirect, _ string) string {
		response, err := http.Get(redirect + "?code=stray&state=other")
		if err != nil {
			return err.Error()
		}
		response.Body.Close()
		return fmt.Sprint(response.StatusCode)
	})
	if got != "400" {
		t.Error(got)
	}
}

func TestSecretsDoNotFollowARedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	if _, err := (oauth.Client{}).Refresh(t.Context(), server.URL, "secret", nil); !strings.Contains(fmt.Sprint(err), "status 307") {
		t.Error(err)
	}
}
