package provider_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// fussy refuses each request that holds one of the texts, with the message for it, and counts the requests.
func fussy(t *testing.T, refusals map[string]string) (url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		body, _ := io.ReadAll(r.Body)
		for text, message := range refusals {
			if strings.Contains(string(body), text) {
				http.Error(w, message, http.StatusBadRequest)
				return
			}
		}
		_, _ = io.WriteString(w, `{"type":"message","content":[{"type":"text","text":"fine"}],"stop_reason":"end_turn"}`)
	}), requests
}

func TestARefusalThatCanBeMendedCostsNoTurn(t *testing.T) {
	url, requests := fussy(t, map[string]string{
		"base64":   "Could not process image",
		"sealed":   "Invalid `signature` in `thinking` block. The block is bound to a different conversation.",
		"disabled": `"thinking.type.disabled" is not supported for this model.`,
	})
	req := newRequest(claude, url, ai.NewUserMessage("look", png), said(claude, ai.Thinking{Signature: "sealed"}, ai.Text{Text: "ok"}), user("and?"))
	reply := complete(t, req)
	if got := describe(reply); got != "fine | stop" || requests.Load() != 4 {
		t.Fatalf("%s %s after %d requests", got, reply.ErrorMessage, requests.Load())
	}
	stored, err := ai.DecodeMessage(jsonx.Must(reply))
	if err != nil {
		t.Fatal(err)
	}
	req.Messages = append(req.Messages, stored, user("more"))
	if got := describe(complete(t, req)); got != "fine | stop" || requests.Load() != 5 {
		t.Errorf("the stored reply did not keep the lessons: %s after %d requests", got, requests.Load())
	}
}

func TestAChatTemplateGetsWhatItInsistsOn(t *testing.T) {
	for refusal, want := range map[string][]string{
		"500 Jinja Exception: Conversation roles must alternate user/assistant/user/assistant/...": {`"I have the results."`, `"and?"},{"type":"text","text":"again"`},
		"400 Unexpected role 'user' after role 'tool'":                                             {`"I have the results."`},
		"400 Tool call IDs should be alphanumeric strings with length 9!":                          {"!call_1", "!I have the results."},
		"400 messages.2: property 'reasoning_content' is unsupported":                              {"call_1", "!reasoning_content"},
	} {
		failed := said(chat)
		failed.StopReason, failed.ErrorMessage = ai.StopError, refusal
		called := said(chat, ai.Thinking{Thinking: "hm", Signature: "reasoning_content"}, readCall("call_1"))
		req := newRequest(chat, nowhere, user("look"), called, result("call_1"), user("and?"), failed, user("again"))
		contains(t, payload(t, newProvider(), req), want...)
	}
}

func TestARefusalInsideAStreamIsMendedToo(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		reply := deltas(`{"content":"fine"}`)
		if body, _ := io.ReadAll(r.Body); strings.Count(string(body), `"user"`) > 1 {
			reply = sse(`{"error":{"message":"Conversation roles must alternate"}}`)
		}
		_, _ = io.WriteString(w, reply)
	})
	if reply := complete(t, newRequest(chat, url, user("one"), user("two"))); describe(reply) != "fine | stop" {
		t.Errorf("got %+v", reply)
	}
}

func TestARefusalThatChangesNothingIsFinal(t *testing.T) {
	url, requests := fussy(t, map[string]string{"messages": "No such model: image-maker"})
	if reply := complete(t, newRequest(claude, url)); !reply.Failed() || requests.Load() != 1 {
		t.Errorf("%+v after %d requests", reply, requests.Load())
	}
}

func TestWhatAProviderRefusedIsNotSentAgain(t *testing.T) {
	for refusal, want := range map[string][]string{
		"400 Could not process image":                 {"!base64", "sealed"},
		"500 image input is not supported":            {"!base64", "sealed"},
		"400 Invalid `signature` in `thinking` block": {"base64", "!sealed"},
		"429 Too many image requests":                 {"base64", "sealed"},
	} {
		failed := said(claude)
		failed.StopReason, failed.ErrorMessage = ai.StopError, refusal
		req := newRequest(claude, nowhere, ai.NewUserMessage("look", png), said(claude, ai.Thinking{Signature: "sealed"}, ai.Text{Text: "ok"}), user("and?"), failed, user("again"))
		contains(t, payload(t, newProvider(), req), want...)
	}
}

func TestAnEchoedSecretIsRemovedEvenWhereTheMessageIsCut(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "Cannot POST "+r.URL.RequestURI()+" with "+r.Header.Get("X-Token"), http.StatusForbidden)
	})
	req := newRequest(chat, url+"?key=in-the-query&api-version=2025-04-01")
	req.Headers = map[string]string{"X-Token": strings.Repeat("long-secret", 300)}
	if got := complete(t, req).ErrorMessage; got != "403 Cannot POST /chat/completions?key=[redacted]&api-version=2025-04-01 with [redacted]…" {
		t.Error(got)
	}
}
