package terminal

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/oauth"
	"github.com/tau/tau/internal/workspace/oauth/oauthtest"
)

// withoutKey leaves the rig one provider, "own", which has no credentials yet.
func (r *rig) withoutKey() *rig {
	r.write("../.pi/agent/models.json", `{"providers": {"own": {"baseUrl": "`+r.model.URL+`", "api": "openai-completions", "models": [{"id": "own-1"}]}}}`)
	return r
}

// signingIn starts a sign-in to "own" with an account.
func (r *rig) signingIn(login func(context.Context, auth.UI) (auth.Credential, error)) *rig {
	r.Setenv("PATH", "") // so that no browser opens
	r.withoutKey().start().see("Welcome").press(escape).gone("Welcome")
	r.session.Workspace().Auth.RegisterAccount("own", auth.Account{Name: "Own plan", Login: login})
	return r.submit("/login").see("Log in").typing("own plan").press(enter)
}

func TestTheFirstRunLogsIn(t *testing.T) {
	r := newRig(t).withoutKey()
	r.start().see("Welcome").typing("own api").press(enter).see("API key for").typing("sk-secret").press(enter).see("(own) own-1").turn("hi", "done")
	if got := r.model.Requests()[0].Header.Get("Authorization"); got != "Bearer sk-secret" || strings.Contains(r.output(), "sk-secret") {
		t.Errorf("sent %q, or showed the key", got)
	}
	if r.submit("/logout").see("Log out").press(enter).see("Logged out"); strings.Contains(r.read("../.pi/agent/auth.json"), "sk-secret") {
		t.Error("the key is still saved")
	}
}

func TestTheFirstRunTakesALocalServer(t *testing.T) {
	r := newRig(t).withoutKey()
	model, _ := url.Parse(r.model.URL)
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(model))
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data": [{"id": "tiny", "max_model_len": 32000}]}`)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	r.start().see("Welcome").typing("vllm").press(enter).see("Server address").submit(server.URL+"/v1").see("(vllm) tiny").turn("hi", "done")
	r.quit()
	r.start().see("(vllm) tiny")
}

func TestSigningInWithABrowser(t *testing.T) {
	for name, comeBack := range map[string]func(r *rig, address string){
		"by pasting": func(r *rig, address string) { r.submit(address) },
		"by the redirect": func(r *rig, address string) {
			response, err := http.Get(address)
			if err != nil {
				r.Fatal(err)
			}
			response.Body.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := oauthtest.New(t), url.Values{"client_id": {"tau"}}
			r := newRig(t).signingIn(func(ctx context.Context, ui auth.UI) (auth.Credential, error) {
				redirect, err := oauth.Listen("http://127.0.0.1/callback")
				if err != nil {
					return auth.Credential{}, err
				}
				defer redirect.Close()
				code, err := redirect.Authorize(ctx, server.URL, client, auth.Browser(ui))
				if err != nil {
					return auth.Credential{}, err
				}
				token, err := new(oauth.Client).Token(ctx, server.URL, oauth.Join(code.Form, client))
				return auth.Credential{Access: token.Access, Expires: token.Expires()}, err
			})
			link := regexp.MustCompile("\x1b]8;;(http[^\x1b]+)").FindStringSubmatch(r.see("Waiting for the browser").output())
			comeBack(r, server.Consent(link[1]))
			r.see("Logged in to own").see("(own) own-1").turn("hi", "done").see("(sub)")
			if got := r.model.Requests()[0].Header.Get("Authorization"); got != "Bearer access-1" {
				t.Errorf("sent %q", got)
			}
		})
	}
}

func deviceCode(r *rig) {
	r.signingIn(func(ctx context.Context, ui auth.UI) (auth.Credential, error) {
		ui.Show(auth.Notice{Type: auth.NoticeDeviceCode, UserCode: "ABCD-1234", VerificationURI: "https://example.com/device"})
		<-ctx.Done()
		return auth.Credential{}, ctx.Err()
	}).see("ABCD-1234")
}

func TestLeavingASignInReturnsToTheList(t *testing.T) {
	r := newRig(t)
	deviceCode(r)
	if r.press(escape).gone("ABCD-1234").see("type to search"); r.shows("Error") {
		t.Errorf("an error on:\n%s", r.screen())
	}
}
