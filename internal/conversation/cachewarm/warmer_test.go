package cachewarm

import (
	"context"
	"encoding/json"
	"iter"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tau/tau/ai"
)

type session struct {
	mode, body              string
	running, changed, broke bool
	decide                  func(Estimate) bool
	refreshes               atomic.Int32
}

func (s *session) Mode() string     { return s.mode }
func (s *session) Running() bool    { return s.running }
func (s *session) Affordable() bool { return !s.broke }
func (s *session) Continues() bool  { return !s.changed }
func (s *session) Record(ai.Usage)  { s.refreshes.Add(1) }

func (s *session) Decide(_ context.Context, estimate Estimate) bool {
	if s.decide != nil {
		return s.decide(estimate)
	}
	return estimate.Pays()
}

func (s *session) Stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	reply := &ai.AssistantMessage{StopReason: ai.StopLength, Usage: ai.Usage{TotalTokens: 1}}
	if s.body == "" {
		s.body = `{"max_tokens":1}`
	}
	if _, err := req.OnPayload(ctx, []byte(s.body)); err != nil {
		reply = &ai.AssistantMessage{StopReason: ai.StopError, ErrorMessage: err.Error()}
	}
	return func(yield func(ai.Event) bool) { yield(ai.Event{Message: reply}) }
}

func entry(tokens int, retention string) *Entry {
	model := &ai.Model{
		Cost:  ai.Prices{Input: 4, Output: 20, CacheRead: 0.4, CacheWrite: 5},
		Extra: map[string]json.RawMessage{"promptCache": []byte(`{"short":300}`)},
	}
	return &Entry{Request: ai.Request{Model: model}, Retention: retention, Sent: time.Now(), Usage: ai.Usage{CacheRead: tokens}}
}

func TestWarming(t *testing.T) {
	slowly := func(Estimate) bool { time.Sleep(time.Minute); return true }
	for name, c := range map[string]struct {
		session   *session
		tokens    int
		retention string
		refreshes int32
		status    string
	}{
		"for an hour of a run":   {&session{mode: "streaming", running: true}, 20_000, "", 13, "too old"},
		"for half an idle hour":  {&session{mode: "idle"}, 200_000, "", 6, "too old"},
		"not idle for little":    {&session{mode: "idle"}, 20_000, "", 0, "less than $0.05"},
		"not after the run":      {&session{mode: "streaming"}, 200_000, "", 0, "run is over"},
		"not once it is off":     {&session{mode: "off", running: true}, 200_000, "", 0, "off"},
		"not another branch":     {&session{mode: "idle", changed: true}, 200_000, "", 0, "changed"},
		"not past --max-cost":    {&session{mode: "idle", broke: true}, 200_000, "", 0, "limit on cost"},
		"not an unknown tier":    {&session{mode: "idle"}, 200_000, "long", 0, "promptCache"},
		"not without a cache":    {&session{mode: "idle"}, 200_000, "none", 0, "promptCache"},
		"not with a budget":      {&session{mode: "idle", body: `{"max_tokens":8193}`}, 200_000, "", 0, "one token"},
		"not without a limit":    {&session{mode: "idle", body: `{}`}, 200_000, "", 0, "one token"},
		"not against extensions": {&session{mode: "idle", decide: func(Estimate) bool { return false }}, 200_000, "", 0, "extension"},
		"not too late":           {&session{mode: "idle", decide: slowly}, 200_000, "", 0, "expired"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var w Warmer
			w.Start(t.Context(), c.session, entry(c.tokens, c.retention))
			time.Sleep(3 * time.Hour)
			if got := c.session.refreshes.Load(); got != c.refreshes || !strings.Contains(w.Status(), c.status) {
				t.Errorf("%s: %d refreshes, %s", name, got, w.Status())
			}
		})
	}
}

func TestTheNextRequestStopsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w Warmer
		s := &session{mode: "idle"}
		w.Start(t.Context(), s, entry(200_000, ""))
		if want := "refreshes in 4m30s; a refresh costs $0.0800 and a miss $0.9200 more"; w.Status() != want {
			t.Error(w.Status())
		}
		w.Stop()
		if time.Sleep(time.Hour); s.refreshes.Load() > 0 {
			t.Error("it went on")
		}
	})
}
