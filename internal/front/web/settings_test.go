package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tau/tau/internal/base/jsonx"
)

func TestAProjectsOwnModelIsSetApart(t *testing.T) {
	s := newSite(t)
	s.write(".pi/settings.json", `{"defaultProvider":"lab","defaultModel":"deep"}`)
	s.write("../agent/trust.json", string(jsonx.Must(map[string]bool{s.dir: true})))
	s.write("../agent/settings.json", "{}")
	b := s.open(s.project() + "settings/")
	b.choose("#project-model", "lab/swift")
	b.until("document.querySelector('#project-model [selected]').value === 'lab/swift'")
	wantIn(t, s.read("../agent/settings.json"), "not swift")
	b.sees("#defaults-user", "all other projects")
	b.choose("#default-model", "lab/deep")
	b.until("document.querySelector('#default-model [selected]').value === 'lab/deep'")
	wantIn(t, s.read(".pi/settings.json"), "swift")
}

func TestLocalServersShowTheirStateAndAreRemovedOneAtATime(t *testing.T) {
	s := newSite(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":[{"id":"m"}]}`) }))
	defer server.Close()
	s.write("../agent/models.json", strings.Replace(modelsJSON, labURL, server.URL, 1))
	s.write("../agent/auth.json", `{"vllm":{"type":"api_key","env":{"VLLM_BASE_URL":"`+server.URL+`"}}}`)
	b := s.open(s.project() + "settings/")
	b.until("document.querySelectorAll('#providers .tag.added').length === 2")
	server.Close()
	b.visit(s.project() + "settings/")
	b.sees("#account-lab .tag", "down")
	b.sees("#account-vllm .tag", "down")

	b.until("(window.asked = [], window.confirm = (question) => asked.push(question) > 1)")
	b.click("#account-lab button", "Remove")
	wantIn(t, s.read("../agent/models.json"), "lab")
	x, y := b.reachable("#providers button", "Remove")
	b.mouse(x, y, 1)
	b.until("document.querySelectorAll('#providers .danger').length === 1")
	b.mouse(x, y, 2)
	b.until("asked.length === 2")
	b.click("#providers button", "Remove")
	b.lacks("#providers button", "Remove")
	wantIn(t, s.read("../agent/models.json")+s.read("../agent/auth.json")+s.read("../agent/settings.json"), "not lab", "not vllm")
}
