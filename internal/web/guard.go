package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// The sizes of a request's body, in bytes.
const (
	maxForm    = 1 << 20
	maxMessage = 32 << 20 // with its images
)

// guard lets in only the browser that the user gave the token to, and only on its own pages' behalf.
type guard struct {
	names []string // that the server may be called by, besides any IP address
	token string
	// launchToken works once. It goes on the command line that opens the browser, which other users can read.
	launchToken string
	launched    atomic.Bool
	cookie      string
	origins     http.CrossOriginProtection
	next        http.Handler
}

func newGuard(names []string, next http.Handler) *guard {
	return &guard{
		names: append(slices.Clone(names), "localhost"), token: rand.Text(), launchToken: rand.Text(),
		cookie: rand.Text(), next: next,
	}
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": contentPolicy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	switch {
	case !g.knownHost(r.Host):
		http.Error(w, "Tau does not answer to this host name. Use its IP address, or name the host with --host.", http.StatusMisdirectedRequest)
	case g.origins.Check(r) != nil:
		http.Error(w, "Tau takes no requests from other sites.", http.StatusForbidden)
	case r.URL.Path == "/" && g.validToken(r.URL.Query().Get("token")):
		http.SetCookie(w, &http.Cookie{Name: cookieName(r.Host), Value: g.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case !g.hasCookie(r):
		http.Error(w, "Open the address that tau web printed, with its token.", http.StatusUnauthorized)
	default:
		g.next.ServeHTTP(w, r)
	}
}

// knownHost stops DNS rebinding, which takes a name that the attacker owns.
func (g *guard) knownHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil || slices.ContainsFunc(g.names, func(name string) bool { return name != "" && strings.EqualFold(name, host) })
}

func (g *guard) validToken(token string) bool {
	return same(token, g.token) || (same(token, g.launchToken) && !g.launched.Swap(true))
}

// cookieName holds the port, since browsers share cookies among a host's ports.
// So two servers do not sign each other out, and a restart replaces the old cookie.
func cookieName(host string) string {
	_, port, _ := net.SplitHostPort(host) // an address without a port has one server too
	return "tau-" + port
}

func (g *guard) hasCookie(r *http.Request) bool {
	cookie, err := r.Cookie(cookieName(r.Host))
	return err == nil && same(cookie.Value, g.cookie)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
