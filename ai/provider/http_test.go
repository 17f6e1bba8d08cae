package provider_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
)

func TestARefusalGivesItsReasonButNoSecret(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "2.5")
		http.Error(w, `{"error":{"message":"Slow down, `+key+` `+r.Header.Get("X-Token")+`"}}`, http.StatusTooManyRequests)
	})
	eachAPI(t, func(t *testing.T, api string) {
		req := newRequest(api, url)
		req.Headers = map[string]string{"x-token": "another-secret"}
		reply := complete(t, req)
		want := ai.Failure{Kind: ai.FailureTransient, Status: 429, RetryAfter: 2500 * time.Millisecond}
		if reply.ErrorMessage != "429 Slow down, [redacted] [redacted]" || *reply.Failure != want {
			t.Errorf("%q, %+v", reply.ErrorMessage, reply.Failure)
		}
	})
}

func TestGeminiSaysWhenToRetryInTheBody(t *testing.T) {
	reply := complete(t, newRequest(gemini, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `[{"error":{"message":"Quota.","status":"RESOURCE_EXHAUSTED","details":[{"retryDelay":"7s"}]}}]`, http.StatusTooManyRequests)
	})))
	if reply.ErrorMessage != "429 Quota. (RESOURCE_EXHAUSTED)" || reply.Failure.RetryAfter != 7*time.Second {
		t.Errorf("%q, %+v", reply.ErrorMessage, reply.Failure)
	}
}

func TestRedirectsAreFollowedOnlyWithinAnOrigin(t *testing.T) {
	other := record(t, "")
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case strings.HasPrefix(r.URL.Path, "/away"):
			http.Redirect(w, r, other.url, http.StatusTemporaryRedirect)
		case strings.HasPrefix(r.URL.Path, "/moved"):
			http.Redirect(w, r, "/here", http.StatusPermanentRedirect)
		case strings.Contains(string(body), "hi"):
			_, _ = io.WriteString(w, deltas(`{"content":"found"}`))
		}
	})
	contains(t, describe(complete(t, newRequest(chat, url+"/moved"))), "found")
	contains(t, complete(t, newRequest(claude, url+"/away")).ErrorMessage, "307", other.url)
	if got := other.request(); got != "" {
		t.Errorf("the other server got %s", got)
	}
}

func TestConnectionFailures(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	reply := complete(t, newRequest(chat, closed.URL+"?token=in-the-query"))
	if contains(t, reply.ErrorMessage, "Connection to 127.0.0.1", "!in-the-query"); reply.Failure.Kind != ai.FailureTransient {
		t.Errorf("%+v", reply.Failure)
	}
	contains(t, complete(t, newRequest(chat, "localhost:8080")).ErrorMessage, "baseUrl", "http://")
	contains(t, complete(t, newRequest(chat, closed.URL+"/{TAU_TEST_UNSET}")).ErrorMessage, "TAU_TEST_UNSET")
}

func TestEndlessKeepAlivesTimeOut(t *testing.T) {
	for _, keepAlive := range []string{"", ": hold on\n\n", sse(`{"choices":[{"delta":{"content":""}}]}`), sse(`{"type":"ping"}`)} {
		req := newRequest(chat, serve(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			for ticks := time.Tick(time.Millisecond); r.Context().Err() == nil; <-ticks {
				_, _ = io.WriteString(w, keepAlive)
				w.(http.Flusher).Flush()
			}
		}))
		req.IdleTimeout = 10 * time.Millisecond
		if reply := complete(t, req); !strings.Contains(reply.ErrorMessage, "timed out") || reply.Failure.Kind != ai.FailureTransient {
			t.Errorf("%q: %+v", keepAlive, reply)
		}
	}
}

func TestAnAbortKeepsWhatHadArrived(t *testing.T) {
	server := aitest.NewServer(aitest.Hang("half"), aitest.Hang("half"))
	defer server.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last ai.Event
	for last = range newProvider().Stream(ctx, newRequest(claude, server.URL)) {
		if last.Type == ai.EventTextDelta {
			cancel()
		}
	}
	if got := describe(last.Message); got != "half | aborted" {
		t.Errorf("got %s", got)
	}
	for event := range newProvider().Stream(t.Context(), newRequest(claude, server.URL)) {
		if event.Type == ai.EventTextDelta {
			break // this must end the request too, or the loop never returns
		}
	}
}

func TestOneConnectionServesAConversation(t *testing.T) {
	var clients sync.Map
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		clients.Store(r.RemoteAddr, true)
		_, _ = io.WriteString(w, deltas(`{"content":"hi"}`))
	})
	for range 5 {
		complete(t, newRequest(chat, url))
	}
	count := 0
	for range clients.Range {
		count++
	}
	if count != 1 {
		t.Errorf("%d connections", count)
	}
}

func TestAKeptConnectionThatTheServerDropsIsReplaced(t *testing.T) {
	var used sync.Map
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, again := used.LoadOrStore(r.RemoteAddr, true); again {
			panic(http.ErrAbortHandler)
		}
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, deltas(`{"content":"hi"}`))
	})
	for _, size := range []int{1, 1, 16 << 20} { // the last fails while it is being written
		contains(t, describe(complete(t, newRequest(chat, url, user(strings.Repeat("x", size))))), "hi | stop")
	}
}

func TestHooksAndHeaders(t *testing.T) {
	server := record(t, deltas(`{"content":"hi"}`))
	req := newRequest(chat, server.url)
	req.Model.Headers = map[string]string{"x-model": "kept", "x-both": "model"}
	req.Headers = map[string]string{"X-Both": "request", "authorization": ""}
	var steps []string
	req.OnHeaders = func(_ context.Context, header http.Header) error {
		header.Set("X-Hook", "yes")
		return nil
	}
	req.OnPayload = func(context.Context, []byte) ([]byte, error) { return []byte(`{"replaced":true}`), nil }
	req.OnResponse = func(_ context.Context, status int, _ http.Header) { steps = append(steps, http.StatusText(status)) }
	req.OnStreamData = func(_ context.Context, data []byte) { steps = append(steps, string(data[:1])) }
	for event := range newProvider().Stream(t.Context(), req) {
		if event.Type == ai.EventStart {
			steps = append(steps, " start ")
		}
	}
	contains(t, server.request(), "X-Model: kept", "X-Both: request", "X-Hook: yes", "replaced", "!Authorization", "!messages")
	if got := strings.Join(steps, ""); got != "OK start {{" {
		t.Errorf("the hooks saw %s", got)
	}
}
