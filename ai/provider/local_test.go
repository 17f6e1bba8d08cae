package provider_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

func members(t *testing.T, object string) (decoded map[string]json.RawMessage) {
	t.Helper()
	if err := jsonx.Unmarshal([]byte(object), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

func counting(t *testing.T, usage string, messages ...ai.Message) *ai.Request {
	return newRequest(chat, serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, sse(`{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}],"usage":{"completion_tokens":1,`+usage+`}}`))
	}), messages...)
}

func TestAServerThatDropsInputIsNoticed(t *testing.T) {
	words := func(tokens int) ai.Message { return user(strings.Repeat("abc ", tokens)) }
	counted := func(tokens int) ai.Message {
		reply := said(chat, ai.Text{Text: "noted"})
		reply.Usage.Input = tokens
		return reply
	}
	for name, c := range map[string]struct {
		count    int
		messages []ai.Message
		window   int
	}{
		"at a window":          {4096, []ai.Message{words(7000)}, 4096},
		"just below one":       {4050, []ai.Message{words(40_000)}, 4096},
		"stalled anywhere":     {5300, []ai.Message{words(20_000), counted(5400), words(50)}, 5300},
		"a small constant":     {100, []ai.Message{words(20_000), counted(100), words(50)}, 0},
		"an honest count":      {4096, []ai.Message{words(4500)}, 0},
		"a thrifty tokenizer":  {5500, []ai.Message{words(9000), counted(5400), words(150)}, 0},
		"only what was added":  {4050, []ai.Message{words(20_000), counted(4100), words(4000)}, 0},
		"indentation":          {4096, []ai.Message{user(strings.Repeat("\n"+strings.Repeat(" ", 40)+"x", 2000))}, 0},
		"letters of two bytes": {4096, []ai.Message{user(strings.Repeat("слово ", 3500))}, 0},
		"earlier reasoning":    {4096, []ai.Message{words(4000), said(chat, ai.Thinking{Thinking: strings.Repeat("abc ", 20_000)}, ai.Text{Text: "so"}), words(9)}, 0},
	} {
		reply := complete(t, counting(t, fmt.Sprintf(`"prompt_tokens":%d`, c.count), c.messages...))
		if c.window == 0 && reply.Failed() || c.window > 0 && (!reply.Failed() || *reply.Failure != ai.Failure{Kind: ai.FailureOverflow, Window: c.window}) {
			t.Errorf("%s: %+v %s", name, reply.Failure, reply.ErrorMessage)
		}
	}
	cached := counting(t, `"prompt_tokens":40001,"prompt_tokens_details":{"cached_tokens":35905}`, words(40_000))
	trimmed := counting(t, `"prompt_tokens":4096`, words(40_000))
	trimmed.OnPayload = func(context.Context, []byte) ([]byte, error) { return []byte("{}"), nil }
	for _, req := range []*ai.Request{cached, trimmed} {
		if reply := complete(t, req); reply.Failed() {
			t.Error(reply.ErrorMessage)
		}
	}
}

func TestKeepAlivesHoldALocalPrefillOpen(t *testing.T) {
	const limit = time.Second
	for _, keepAlive := range []string{": busy\n\n", "\n", sse(`{"choices":[{"delta":{"content":""}}]}`)} {
		t.Run(keepAlive, func(t *testing.T) {
			t.Parallel()
			req := newRequest(chat, serve(t, func(w http.ResponseWriter, _ *http.Request) {
				for range 30 {
					_, _ = io.WriteString(w, keepAlive)
					w.(http.Flusher).Flush()
					time.Sleep(limit / 20)
				}
				_, _ = io.WriteString(w, sse(`{"choices":[{"delta":{"content":"ready"},"finish_reason":"stop"}]}`))
			}))
			req.IdleTimeout = limit
			if reply := complete(t, req); describe(reply) != "ready | stop" {
				t.Error(reply.ErrorMessage)
			}
		})
	}
}
