package main

import (
	"path/filepath"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

// The scripted server stands in for the proxy. Nothing else can answer for a host under .invalid.
func TestRequestsGoThroughTheProxyInTheEnvironment(t *testing.T) {
	w := newWorld(t, aitest.Say("by proxy"))
	w.write(filepath.Join(w.agent, "models.json"),
		`{"providers":{"mock":{"baseUrl":"http://model.invalid/v1","api":"openai-completions","apiKey":"test-key","models":[{"id":"one"}]}}}`)
	w.env = append(w.env, "HTTP_PROXY="+w.model.URL)
	if got := w.run("-p", "hi").stdout; got != "by proxy\n" {
		t.Errorf("got %q", got)
	}
}
