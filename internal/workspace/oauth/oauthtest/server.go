// Package oauthtest is a strict authorization server for tests.
package oauthtest

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"github.com/tau/tau/internal/base/jsonx"
)

// IssuedClient is the id that a registration gets.
const IssuedClient = "issued-client"

// A Server issues "access-N" and "refresh-N", counting from 1. It checks PKCE,
// the client and the redirect, and accepts each code and refresh token once.
// Every path that Mux does not have otherwise is a token endpoint.
type Server struct {
	URL string
	Mux *http.ServeMux

	mu      sync.Mutex
	grants  map[string]url.Values // the authorization request behind each code and refresh token
	issued  int
	polled  bool
	onToken func()
}

// New starts a server that ends with the test.
func New(t testing.TB) *Server {
	s := &Server{Mux: http.NewServeMux(), grants: map[string]url.Values{}}
	s.Mux.HandleFunc("/", s.token)
	s.Mux.HandleFunc("POST /login/device/code", s.deviceCode)
	server := httptest.NewServer(s.Mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Transport sends the requests for every host to the server at an address.
type Transport string

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host, _ = strings.Cut(string(t), "://")
	return http.DefaultTransport.RoundTrip(request)
}

// OnToken makes each token request call f first.
func (s *Server) OnToken(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onToken = f
}

// Consent approves the sign-in at an address, and returns where the browser is sent then.
func (s *Server) Consent(address string) string {
	page, _ := url.Parse(address)
	request := page.Query()
	reply := url.Values{"code": {oauth2.GenerateVerifier()}, "state": {request.Get("state")}}
	if request.Get("client_id") == "dynamic_agent_client" {
		request.Set("client_id", IssuedClient)
		reply.Set("client_id", IssuedClient)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.grants[reply.Get("code")] = request
	return request.Get("redirect_uri") + "?" + reply.Encode()
}

func (s *Server) deviceCode(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.grants["device"] = url.Values{"client_id": {r.FormValue("client_id")}}
	answer(w, http.StatusOK, map[string]any{"device_code": "device", "user_code": "USER-CODE", "verification_uri": s.URL, "interval": 1, "expires_in": 600})
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.onToken != nil {
		s.onToken()
	}
	if r.FormValue("device_code") != "" && !s.polled {
		s.polled = true
		answer(w, http.StatusOK, map[string]any{"error": "authorization_pending"}) // as GitHub does
		return
	}
	secret := r.FormValue("code") + r.FormValue("refresh_token") + r.FormValue("device_code")
	grant, ok := s.grants[secret]
	delete(s.grants, secret)
	if r.FormValue("grant_type") == "authorization_code" {
		ok = ok && grant.Get("redirect_uri") == r.FormValue("redirect_uri") &&
			grant.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier"))
	}
	if !ok || grant.Get("client_id") != r.FormValue("client_id") || grant.Get("resource") != r.FormValue("resource") || !strings.HasPrefix(r.UserAgent(), "Tau/") {
		answer(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant", "error_description": "cannot use " + secret})
		return
	}
	s.issued++
	s.grants[fmt.Sprint("refresh-", s.issued)] = grant
	claims := jsonx.Must(map[string]any{"iss": "https://" + r.Host, "aud": grant["client_id"], "nonce": grant.Get("nonce")})
	answer(w, http.StatusOK, map[string]any{
		"access_token": fmt.Sprint("access-", s.issued), "refresh_token": fmt.Sprint("refresh-", s.issued), "expires_in": 3600,
		"scope": grant.Get("scope"), "id_token": "e30." + base64.RawURLEncoding.EncodeToString(claims) + ".",
	})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = jsonx.MarshalWrite(w, body)
}
