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

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// The sizes of a request's body, in bytes.
const (
	maxForm    = 1 << 20
	maxMessage = 32 << 20 // with its images
)

// keyHeader is where the page's script puts the key.
const keyHeader = "Tau-Key"

// guard lets in only those whom the user gave the token to, and a browser only on its own pages' behalf.
//
// The token is exchanged for a key. A program gets the key as a cookie. A browser
// must not, since it sends a host's cookies to every port, and so to any server
// that the model has started. It keeps the key in the storage of Tau's origin, which
// no other port can read. Following a link sends no key, so that gets an empty
// page whose script fetches the real one. A browser's cookie is good for nothing else.
type guard struct {
	names []string // that the server may be called by, besides any IP address
	token string
	// launchToken works once. It goes on the command line that opens the browser, which other users can read.
	launchToken   string
	launched      atomic.Bool
	key           string
	browserCookie string
	origins       http.CrossOriginProtection
	next          http.Handler
}

func newGuard(names []string, next http.Handler) *guard {
	return &guard{
		names: append(slices.Clone(names), "localhost"), token: rand.Text(), launchToken: rand.Text(),
		key: rand.Text(), browserCookie: rand.Text(), next: next,
	}
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": contentPolicy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	switch c := (call{w, r}); {
	case !g.knownHost(r.Host):
		http.Error(w, "Tau does not answer to this host name. Use its IP address, or name the host with --host.", http.StatusMisdirectedRequest)
	case g.origins.Check(r) != nil:
		http.Error(w, "Tau takes no requests from other sites.", http.StatusForbidden)
	case strings.HasPrefix(r.URL.Path, "/assets/"): // They are the same for everyone, and the refusal needs them.
		serveAsset(w, r)
	case r.URL.Path == "/" && g.validToken(r.URL.Query().Get("token")):
		g.admit(c)
	case same(r.Header.Get(keyHeader), g.key) || hasCookie(r, g.key):
		g.next.ServeHTTP(w, r)
	case isNavigation(r) && hasCookie(r, g.browserCookie):
		c.pageWithStatus(http.StatusOK, "loader", "")
	case r.Method == http.MethodGet:
		c.pageWithStatus(http.StatusUnauthorized, "refusal", needsToken)
	default:
		http.Error(w, needsToken, http.StatusUnauthorized)
	}
}

const needsToken = "Open the address that tau web printed, with its token."

// admit hands out the key.
func (g *guard) admit(c call) {
	setCookie := func(value string) {
		http.SetCookie(c.w, &http.Cookie{Name: cookieName(c.r.Host), Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	}
	if isNavigation(c.r) {
		setCookie(g.browserCookie)
		c.pageWithStatus(http.StatusOK, "loader", g.key)
		return
	}
	setCookie(g.key)
	http.Redirect(c.w, c.r, "/", http.StatusSeeOther)
}

// isNavigation reports whether a browser is asking for a page to show. Over
// plain HTTP beyond loopback, it sends only the second of these headers.
func isNavigation(r *http.Request) bool {
	return r.Method == http.MethodGet && (r.Header.Get("Sec-Fetch-Dest") == "document" || r.Header.Get("Upgrade-Insecure-Requests") != "")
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

func hasCookie(r *http.Request, value string) bool {
	cookie, err := r.Cookie(cookieName(r.Host))
	return err == nil && same(cookie.Value, value)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
