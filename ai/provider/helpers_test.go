package provider_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/aws/smithy-go/eventstream"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/ai/provider"
	amazon "github.com/tau/tau/ai/provider/bedrock"
	"github.com/tau/tau/internal/base/jsonx"
)

const (
	chat    = "openai-completions"
	mistral = "mistral-conversations"
	claude  = "anthropic-messages"
	openAI  = "openai-responses"
	azure   = "azure-openai-responses"
	codex   = "openai-codex-responses"
	gemini  = "google-generative-ai"
	vertex  = "google-vertex"
	bedrock = "bedrock-converse-stream"

	key = "secret-test-key"
	// nowhere is the address in requests that are never sent.
	nowhere = "http://nowhere.invalid"
)

var png = ai.Image{MimeType: "image/png", Data: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB"}

// TestMain keeps the developer's own settings and cloud accounts out of the tests.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if prefix, _, _ := strings.Cut(name, "_"); strings.Contains(" AWS AZURE GOOGLE GCLOUD PI ", " "+prefix+" ") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	os.Setenv("AWS_CONFIG_FILE", os.DevNull)
	os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	m.Run()
}

// tester is what both testing and rapid offer.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func newRequest(api, url string, messages ...ai.Message) *ai.Request {
	model := aitest.Model()
	model.API, model.BaseURL = api, url
	if len(messages) == 0 {
		messages = []ai.Message{user("hi")}
	}
	return &ai.Request{Model: model, Messages: messages, Options: ai.Options{APIKey: key}}
}

func user(text string) *ai.UserMessage { return &ai.UserMessage{Content: ai.TextContents(text)} }

// said returns a reply of the model that newRequest asks over api.
func said(api string, content ...ai.Content) *ai.AssistantMessage {
	return &ai.AssistantMessage{API: api, Provider: "test", Model: "scripted", StopReason: ai.StopEnd, Content: content}
}

func result(id string, content ...ai.Content) *ai.ToolResultMessage {
	return &ai.ToolResultMessage{ToolCallID: id, ToolName: "read", Content: content}
}

func readCall(id string) ai.ToolCall {
	return ai.ToolCall{ID: id, Name: "read", Arguments: json.RawMessage(`{"path":"f"}`)}
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// answer returns the reply that a response body amounts to.
func answer(t *testing.T, api, body string) *ai.AssistantMessage {
	t.Helper()
	return complete(t, newRequest(api, serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })))
}

// complete returns the reply, having checked that its events keep the promises of ai.Provider.
func complete(t tester, req *ai.Request) *ai.AssistantMessage {
	t.Helper()
	var events []ai.Event
	var snapshots []string
	open := map[int]bool{}
	for event := range newProvider().Stream(context.Background(), req) {
		if events = append(events, event); len(events) < 50 {
			snapshots = append(snapshots, string(jsonx.Must(event.Message)))
		}
		if _, step, isBlock := strings.Cut(string(event.Type), "_"); isBlock {
			if open[event.Index] == (step == "start") {
				t.Fatalf("%s out of order for block %d", event.Type, event.Index)
			}
			open[event.Index] = step != "end"
		}
	}
	for i, snapshot := range snapshots {
		if now := string(jsonx.Must(events[i].Message)); now != snapshot {
			t.Fatalf("a snapshot changed from %s to %s", snapshot, now)
		}
	}
	for index, isOpen := range open {
		if isOpen {
			t.Fatalf("block %d never ended", index)
		}
	}
	last := events[len(events)-1]
	failed := last.Type == ai.EventError
	if events[0].Type != ai.EventStart || !failed && last.Type != ai.EventDone || failed != last.Message.Failed() || failed != (last.Message.Failure != nil) {
		t.Fatalf("the stream runs from %s to %s: %+v", events[0].Type, last.Type, last.Message)
	}
	return last.Message
}

// payload returns the body that p would send, without sending it.
func payload(t tester, p ai.Provider, req *ai.Request) string {
	t.Helper()
	var body string
	dry := *req
	dry.OnPayload = func(_ context.Context, payload []byte) ([]byte, error) {
		body = string(payload)
		return nil, io.ErrClosedPipe
	}
	if reply := ai.Complete(context.Background(), p, &dry); !json.Valid([]byte(body)) {
		t.Fatalf("the payload is %q: %s", body, reply.ErrorMessage)
	}
	return body
}

// describe writes a reply's blocks in short, without ids and signatures.
func describe(reply *ai.AssistantMessage) string {
	var parts []string
	for _, block := range reply.Content {
		switch block := block.(type) {
		case ai.Text:
			parts = append(parts, block.Text)
		case ai.Thinking:
			parts = append(parts, "~"+block.Thinking)
		case ai.ToolCall:
			parts = append(parts, block.Name+string(block.Arguments)+block.ArgumentsError)
		}
	}
	return strings.Join(append(parts, string(reply.StopReason)), " | ")
}

func sse(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

// frames encodes pairs of a type and a payload as AWS's event stream.
func frames(pairs ...string) string {
	var stream bytes.Buffer
	for i := 0; i < len(pairs); i += 2 {
		name := ":event-type"
		if strings.HasSuffix(pairs[i], "Exception") {
			name = ":exception-type"
		}
		headers := eventstream.Headers{{Name: name, Value: eventstream.StringValue(pairs[i])}}
		if err := eventstream.NewEncoder().Encode(&stream, eventstream.Message{Headers: headers, Payload: []byte(pairs[i+1])}); err != nil {
			panic(err)
		}
	}
	return stream.String()
}

// contains checks for each text in body, or for its absence if it starts with "!".
func contains(t *testing.T, body string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if bare, absent := strings.CutPrefix(text, "!"); strings.Contains(body, bare) == absent {
			t.Errorf("want %s in %s", text, body)
		}
	}
}

func newProvider() ai.Provider { return provider.New(amazon.Protocol()) }

func allAPIs() []string { return provider.APIs(amazon.Protocol()) }
