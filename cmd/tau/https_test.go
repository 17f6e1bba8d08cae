package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tau/tau/ai/aitest"
)

// behindProxy sends the world's HTTPS for the hosts through a proxy, which leads
// all of it to handler. It returns the file of the certificate that they show.
func (w *world) behindProxy(handler http.HandlerFunc, hosts ...string) string {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: hosts, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		w.t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
	server.StartTLS()
	w.t.Cleanup(server.Close)
	proxy := httptest.NewServer(tunnelTo(server.Listener.Addr().String()))
	w.t.Cleanup(proxy.Close)
	w.env = append(w.env, "HTTPS_PROXY="+proxy.URL)
	return w.write("authority.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
}

func tunnelTo(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		server, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		defer server.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	}
}

func (w *world) toModel() http.Handler {
	address, _ := url.Parse(w.model.URL)
	return httputil.NewSingleHostReverseProxy(address)
}

func TestHTTPSNeedsATrustedCertificate(t *testing.T) {
	w := newWorld(t, aitest.Say("over TLS"))
	w.write(filepath.Join(w.agent, "models.json"),
		`{"providers":{"mock":{"baseUrl":"https://model.invalid/v1","api":"openai-completions","apiKey":"test-key","models":[{"id":"one"}]}}}`)
	authority := w.behindProxy(func(rw http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 {
			t.Errorf("the request is in %s", r.Proto)
		}
		w.toModel().ServeHTTP(rw, r)
	}, "model.invalid")
	wantAll(t, w.fail("-p", "hi"), "model.invalid", "certificate")
	w.env = append(w.env, "NODE_EXTRA_CA_CERTS="+authority)
	wantAll(t, w.run("-p", "hi").stdout, "over TLS")
}

func TestProgramsShareOneRenewalAndKeepItsTokensToThemselves(t *testing.T) {
	const programs = 3
	w := newWorld(t, aitest.Fail("400 cannot serve new-access-secret"))
	w.write(filepath.Join(w.agent, "auth.json"), `{"openai":{"type":"oauth","access":"old-access-secret","refresh":"old-refresh-secret","expires":1,"clientId":"c"}}`)
	var renewals atomic.Int32
	authority := w.behindProxy(func(rw http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host == "api.openai.com" && r.Header.Get("Authorization") == "Bearer new-access-secret":
			w.toModel().ServeHTTP(rw, r)
		case r.FormValue("refresh_token") == "old-refresh-secret" && renewals.Add(1) == 1:
			_, _ = io.WriteString(rw, `{"access_token":"new-access-secret","refresh_token":"new-refresh-secret","expires_in":3600}`)
		default:
			http.Error(rw, `{"error":"invalid_grant"}`, http.StatusBadRequest)
		}
	}, "auth.openai.com", "api.openai.com")
	w.env = append(w.env, "NODE_EXTRA_CA_CERTS="+authority)

	var running sync.WaitGroup
	var outcomes [programs]outcome
	for i := range outcomes {
		running.Go(func() { outcomes[i] = w.try("", "--provider", "openai", "--model", "gpt-5.5", "--mode", "json", "hi") })
	}
	running.Wait()
	var public strings.Builder
	for i, session := range w.sessions() {
		w.run("--export", session, "page.html")
		public.WriteString(outcomes[i].stdout + outcomes[i].stderr + w.read(session) + w.read("page.html"))
	}
	if renewals.Load() != 1 || len(w.model.Requests()) != programs {
		t.Errorf("%d renewals and %d requests:\n%s", renewals.Load(), len(w.model.Requests()), outcomes[0].stderr)
	}
	wantAll(t, public.String(), "cannot serve [redacted]")
	wantNone(t, public.String(), "access-secret", "refresh-secret")
	wantAll(t, w.read(filepath.Join(w.agent, "auth.json")), "new-refresh-secret")
}
