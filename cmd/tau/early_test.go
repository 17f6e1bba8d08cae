//go:build unix

package main

import (
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

func TestTypingOpensTheConnectionUnlessOffline(t *testing.T) {
	t.Run("online", func(t *testing.T) { typeAndSend(t, false) })
	t.Run("offline", func(t *testing.T) { typeAndSend(t, true) })
}

func typeAndSend(t *testing.T, offline bool) {
	w := newWorld(t, aitest.Say("over TLS"))
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(w.toModel())
	server.EnableHTTP2 = true
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	w.write(filepath.Join(w.agent, "models.json"),
		`{"providers":{"mock":{"baseUrl":"`+server.URL+`/v1","api":"openai-completions","apiKey":"test-key","models":[{"id":"early-one"}]}}}`)
	w.settings(`"defaultModel":"early-one"`)
	authority := w.write("authority.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	w.env = append(w.env, "NODE_EXTRA_CA_CERTS="+authority, fmt.Sprint("PI_OFFLINE=", offline))

	terminal := w.onBareTerminal(80).see("early-one")
	if offline {
		terminal.enter("!echo $((6*7))") // its output shows that the session has started
		terminal.see("42").send("typed")
		if terminal.see("typed"); connections.Load() > 0 {
			t.Error("Tau connected although it is offline")
		}
	} else {
		w.waitFor("a connection", func() bool {
			terminal.send("a")
			return connections.Load() > 0
		})
	}
	w.wantRequests(0)
	terminal.enter("hello")
	terminal.see("over TLS")
}
