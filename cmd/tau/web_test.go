package main

import (
	"bufio"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

func TestWebRunsExtensionsAndSharesItsSessions(t *testing.T) {
	w := newWorld(t, aitest.Say("said in the browser"))
	w.extension("shout", `pi.on("input", (event) => ({ action: "transform", text: event.text.toUpperCase() }));`)
	server := w.command("web", "--port", "0", "--no-open", "--model", "mock/two")
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	address := regexp.MustCompile(`(http://127\.0\.0\.1:\d+)(/\S+)`).FindStringSubmatch(line)
	if address == nil {
		t.Fatalf("tau web printed %q", line)
	}
	jar, _ := cookiejar.New(nil)
	browser := http.Client{Jar: jar}
	// find makes a request and returns the first match on a line of its response, which may be an endless stream.
	find := func(method, path, pattern string, form url.Values) string {
		request, _ := http.NewRequest(method, address[1]+path, strings.NewReader(form.Encode()))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := browser.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if match := regexp.MustCompile(pattern).FindString(lines.Text()); match != "" {
				return match
			}
		}
		if pattern != "" || response.StatusCode != http.StatusOK {
			t.Fatalf("%s gave status %d and no %s", path, response.StatusCode, pattern)
		}
		return ""
	}
	create := find(http.MethodGet, address[2], `/p/\w+/new`, nil)
	session := find(http.MethodPost, create, `/s/\w+/`, nil)
	find(http.MethodPost, session+"send", "", url.Values{"text": {"hello"}})
	find(http.MethodGet, session+"events?cursor=", `said in the browser.*Branch here`, nil)
	wantAll(t, w.sent(), "HELLO", `"model":"two"`)

	if err := server.Process.Kill(); err != nil || server.Wait() == nil {
		t.Fatal("the server did not last until it was stopped:", err)
	}
	w.run("-c", "-p", "and in the terminal")
	wantAll(t, w.sent(), "HELLO", "said in the browser")
}

func TestWebRefusesWhatItCannotUse(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.fail("web", "--port", "http"), "--port")
	wantAll(t, w.fail("web", "--host", ""), "--host")
	wantAll(t, w.fail("web", "--continue"), "on the page")
}
