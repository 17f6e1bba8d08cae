package harness_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type fixture struct {
	*harness.Session
	t     *testing.T
	model *aitest.Provider

	mu     sync.Mutex
	events []harness.Event
}

// start returns a started session in scratch folders. The extension may be nil.
func start(t *testing.T, options harness.Options, extension func(*harness.API), replies ...aitest.Reply) *fixture {
	t.Helper()
	f := prepare(t, options, extension, replies...)
	f.must(f.Start(t.Context(), harness.Frontend{}))
	return f
}

func prepare(t *testing.T, options harness.Options, extension func(*harness.API), replies ...aitest.Reply) *fixture {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	f := &fixture{t: t, model: aitest.NewProvider(replies...)}
	if options.Dir == "" {
		options.Dir = t.TempDir()
	}
	if options.Settings == "" {
		options.Settings = `{"retry":{"baseDelayMs":1},"compaction":{"keepRecentTokens":10}}`
	}
	options.AgentDir, options.Provider, options.FixedModel = filepath.Join(home, "agent"), f.model, aitest.Model()
	if extension != nil {
		options.Extensions = append(options.Extensions, harness.ExtensionFunc(func(_ context.Context, api *harness.API) error {
			extension(api)
			return nil
		}))
	}
	var err error
	f.Session, err = harness.New(options)
	f.must(err)
	f.Subscribe(func(event harness.Event) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.events = append(f.events, event)
	})
	t.Cleanup(func() { f.must(f.Close(context.Background())) })
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) prompt(text string) string {
	f.t.Helper()
	reply, err := f.Prompt(f.t.Context(), text)
	f.must(err)
	return reply.Content.Text()
}

// submitUntil submits an input and returns once an event of a type has been published.
func (f *fixture) submitUntil(text, eventType string) {
	f.t.Helper()
	seen := make(chan struct{})
	see := sync.OnceFunc(func() { close(seen) })
	defer f.Subscribe(func(event harness.Event) {
		if event.Type() == eventType {
			see()
		}
	})()
	_, err := f.Submit(f.t.Context(), harness.Input{Text: text})
	f.must(err)
	<-seen
}

// seen returns the types of the events so far that start with one of the prefixes.
func (f *fixture) seen(prefixes ...string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var types []string
	for _, event := range f.events {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(event.Type(), prefix) }) {
			types = append(types, event.Type())
		}
	}
	return strings.Join(types, " ")
}

func eventsOf[E harness.Event](f *fixture) []E {
	f.mu.Lock()
	defer f.mu.Unlock()
	var found []E
	for _, event := range f.events {
		if typed, ok := event.(E); ok {
			found = append(found, typed)
		}
	}
	return found
}

func (f *fixture) lastRequest() *ai.Request {
	requests := f.model.Requests()
	return requests[len(requests)-1]
}

// sent returns the latest request's messages as JSON.
func (f *fixture) sent() string { return string(jsonx.Must(f.lastRequest().Messages)) }

func tool(name string, do func(context.Context) string) agent.Tool {
	return agent.Tool{
		Tool:    ai.Tool{Name: name, Parameters: json.RawMessage(`{"type":"object"}`)},
		Execute: func(ctx context.Context, _ agent.Call) (agent.Result, error) { return agent.TextResult(do(ctx)), nil },
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

// wantIn checks for each part of text, or for its absence if the part starts with "!".
func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}
