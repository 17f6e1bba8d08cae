//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"sync"
)

// site is a running tau web, and a program that is signed in to it.
type site struct {
	*world
	server        *exec.Cmd
	url, entrance string
	client        http.Client
}

func (w *world) serveWeb(args ...string) *site {
	w.t.Helper()
	s := &site{world: w, server: w.command(append([]string{"web", "--port", "0", "--no-open"}, args...)...)}
	stdout, _ := s.server.StdoutPipe()
	if err := s.server.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(s.kill)
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	address := regexp.MustCompile(`(http://127\.0\.0\.1:\d+)(/\S+)`).FindStringSubmatch(line)
	if address == nil {
		w.t.Fatalf("tau web printed %q", line)
	}
	s.url, s.entrance = address[1], address[2]
	s.client.Jar, _ = cookiejar.New(nil)
	s.get(s.entrance)
	return s
}

func (s *site) kill() {
	_ = s.server.Process.Kill()
	_ = s.server.Wait()
}

func (s *site) body(response *http.Response, err error) (int, string) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func (s *site) get(path string) string {
	s.t.Helper()
	_, page := s.body(s.client.Get(s.url + path))
	return page
}

// tryPost takes the form's names and values in turn.
func (s *site) tryPost(path string, fields ...string) (status int, body string) {
	s.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return s.body(s.client.PostForm(s.url+path, form))
}

// post must succeed. It returns the address of the session that the response names, if any.
func (s *site) post(path string, fields ...string) (next string) {
	s.t.Helper()
	status, body := s.tryPost(path, fields...)
	if status != http.StatusOK {
		s.t.Fatalf("%s gave status %d: %s", path, status, body)
	}
	return regexp.MustCompile(`/s/\w+/`).FindString(body)
}

// find waits until a page matches a pattern, and returns the last group of the match.
func (s *site) find(path, pattern string) (found string) {
	s.t.Helper()
	s.waitFor(pattern+" at "+path, func() bool {
		match := regexp.MustCompile(pattern).FindStringSubmatch(s.get(path))
		if match != nil {
			found = match[len(match)-1]
		}
		return match != nil
	})
	return found
}

func (s *site) newSession() string { return s.post(s.find("/", `/p/\w+/new`)) }

// listed returns the address of the session with a title.
func (s *site) listed(title string) string {
	return s.find("/", `href="(/s/\w+/)"[^>]*><span[^>]*>`+title)
}

// follow opens one stream of events. The function that it returns waits for a text in them, and returns the settled transcript.
func (s *site) follow(address string) (await func(text string) string) {
	s.t.Helper()
	ctx, cancel := context.WithCancel(s.t.Context())
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.url+address+"events?cursor=", nil)
	response, err := s.client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { cancel(); response.Body.Close() })
	var mu sync.Mutex
	var settled, all string
	go func() {
		for lines := bufio.NewReader(response.Body); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			var event struct {
				Reset   bool
				Settled string
			}
			_ = json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &event) // Every other line is empty.
			mu.Lock()
			if event.Reset {
				settled = ""
			}
			settled, all = settled+event.Settled, all+line
			mu.Unlock()
		}
	}()
	return func(text string) (transcript string) {
		s.t.Helper()
		pattern := regexp.MustCompile(text)
		s.waitFor(text+" in the events", func() bool {
			mu.Lock()
			defer mu.Unlock()
			transcript = settled
			return pattern.MatchString(all)
		})
		return transcript
	}
}

// settledAs matches the event in which a text becomes part of the transcript for good.
func settledAs(text string) string { return `"settled":"([^"\\]|\\.)*` + text }
