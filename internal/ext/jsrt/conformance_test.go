package jsrt_test

import (
	"crypto/x509"
	"encoding/pem"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "record what Node prints as the expected output")

// TestSameAsNode runs each script of testdata/node on both runtimes, and
// compares what it prints with the file beside it.
func TestSameAsNode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts use POSIX paths and programs")
	}
	startServers(t)
	writeKeys(t)
	expected, _ := filepath.Glob("testdata/node/*.out")
	for _, file := range expected {
		t.Run(filepath.Base(file), func(t *testing.T) {
			b := library(runBundles)
			script := build(t, b, strings.TrimSuffix(file, "out")+"ts")
			if *update {
				printed, _ := onNode(t, b, script)
				if err := os.WriteFile(file, []byte(printed), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			onBoth(t, func(t *testing.T, run runner) {
				got, code := run(t, b, script)
				expect(t, got, code, string(want))
			})
		})
	}
}

// startServers starts what fetch.ts talks to.
func startServers(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s|%s|%s", r.Header.Get("Content-Type"), r.Header.Get("X-Note"), body)
	})
	mux.HandleFunc("/form", func(w http.ResponseWriter, r *http.Request) {
		if _, file, err := r.FormFile("file"); err == nil {
			fmt.Fprintln(w, r.FormValue("field"), file.Filename, file.Size)
		}
	})
	mux.Handle("/moved", http.RedirectHandler("/json", http.StatusFound))
	mux.HandleFunc("/json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Set-Cookie"] = []string{"a=1", "b=2"}
		fmt.Fprint(w, `{"n":1}`)
	})
	mux.HandleFunc("/held", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "first")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	mux.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	server, closed := httptest.NewServer(mux), httptest.NewServer(mux)
	closed.Close()
	t.Cleanup(server.Close)
	t.Setenv("TEST_SERVER", server.URL)
	t.Setenv("TEST_CLOSED", closed.URL)
}

// writeKeys gives http.ts the self-signed certificate that httptest has for 127.0.0.1.
func writeKeys(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	t.Setenv("TEST_KEYS", tree(t, "cert.pem", encode("CERTIFICATE", server.Certificate().Raw), "key.pem", encode("PRIVATE KEY", key)))
}
