package web

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

const turnsPerStream = 4

// counting is a model that streams numbered words, which go on from turn to
// turn, and calls a tool at the end of each turn but the last. Before
// each word ends it calls pace with the word's number.
func counting(words int, pace func(ctx context.Context, word int)) func(*harness.Options) {
	return func(o *harness.Options) {
		o.Provider = ai.ProviderFunc(func(ctx context.Context, request *ai.Request) iter.Seq[ai.Event] {
			turn := 0 // All sessions share the model, so each request says how far its own is.
			for _, message := range request.Messages {
				if message.Role() == "assistant" {
					turn++
				}
			}
			word, reply := turn*words, aitest.Say(numberedWords(turn*words, words))
			if turn < turnsPerStream-1 {
				call := aitest.ToolCall("read", `{"path":"README.md"}`)
				call.ID = fmt.Sprint("call-", turn)
				reply.Content = append(reply.Content, call)
			}
			script := aitest.NewProvider(reply)
			return func(yield func(ai.Event) bool) {
				for event := range script.Stream(ctx, request) {
					for ended := strings.Count(event.Delta, "."); ended > 0 && event.Type == ai.EventTextDelta; ended-- {
						pace(ctx, word)
						word++
					}
					if !yield(event) {
						return
					}
				}
			}
		})
	}
}

func numberedWords(first, count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = fmt.Sprintf("w%d.", first+i)
	}
	return strings.Join(words, " ")
}

// watch follows a session as the page does, but reconnects after every third
// update. It returns the settled transcript once that has the text.
func (s *site) watch(address, text string) (settled string) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	for cursor := ""; !strings.Contains(settled, text); {
		response, err := s.client.Do(must(http.NewRequestWithContext(ctx, http.MethodGet, s.url+address+"events?cursor="+cursor, nil)))
		must(0, err)
		lines := bufio.NewScanner(response.Body)
		lines.Buffer(nil, 1<<24)
		for updates := 0; updates < 3 && !strings.Contains(settled, text) && lines.Scan(); {
			if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok {
				var u update
				must(0, jsonx.Unmarshal(data, &u))
				settled, cursor, updates = settled+string(u.Settled), u.Cursor, updates+1
			}
		}
		response.Body.Close()
	}
	return settled
}

// streamAtOnce runs sessions side by side, and checks that each page gets every reply and result exactly once.
func streamAtOnce(t testing.TB, sessions, words int) {
	var begun, group sync.WaitGroup
	begun.Add(sessions)
	s := newSite(t, counting(words, func(_ context.Context, word int) {
		if time.Sleep(time.Millisecond); word == 0 { // none gets ahead before all are streaming
			begun.Done()
			begun.Wait()
		}
	}))
	for range sessions {
		group.Go(func() {
			address := s.newSession()
			s.post(address+"send", url.Values{"text": {"count"}})
			settled := s.watch(address, fmt.Sprintf("w%d.", turnsPerStream*words-1))
			if got := strings.Join(wordPattern.FindAllString(settled, -1), " "); got != numberedWords(0, turnsPerStream*words) {
				t.Errorf("words were lost, repeated or out of order: %.200s…", got)
			}
			if n := strings.Count(settled, `class="tool done"`); n != turnsPerStream-1 {
				t.Errorf("%d tool results arrived", n)
			}
		})
	}
	group.Wait()
}

var wordPattern = regexp.MustCompile(`\bw\d+\.`)

func TestSessionsStreamAtOnce(t *testing.T) { streamAtOnce(t, 10, 60) }

func Benchmark50SessionsStreaming(b *testing.B) {
	for b.Loop() {
		streamAtOnce(b, 50, 500)
	}
}

const paragraph = "The **cart** keeps `items` in order, and [the docs](https://example.com) say why.\n\n"

func (s *site) mustGet(path, want string) {
	if status, body := s.get(path); status != http.StatusOK || !strings.Contains(body, want) {
		s.t.Fatalf("%s: status %d, without %q", path, status, want)
	}
}

// awaitEvent checks that the first event of a session has a text.
func (s *site) awaitEvent(address, want string) {
	response, err := s.client.Get(s.url + address + "events")
	must(0, err)
	defer response.Body.Close()
	if event := must(bufio.NewReader(response.Body).ReadString('\n')); !strings.Contains(event, want) {
		s.t.Fatalf("the first event lacks %q", want)
	}
}

// Each session has 20 messages and 40 kB, and the server has read none of them before.
func BenchmarkList2000Sessions(b *testing.B) {
	s := newSite(b)
	texts := make([]string, 20)
	for i := range texts {
		texts[i] = strings.Repeat(paragraph, 20)
	}
	for range 2000 {
		s.stored(texts...)
	}
	for b.Loop() {
		s.server.library.infos = nil
		s.mustGet("/", "All 2000 sessions")
	}
	b.ReportMetric(float64(must(os.Stat(s.server.library.infos[0].Path)).Size())/1e3, "kB/session")
}

// The session has 20,000 entries, and the server has not read it before.
// Compacted, its context is the last 20; otherwise it is all of them.
func BenchmarkOpen100MBSession(b *testing.B) {
	s := newSite(b)
	texts := make([]string, 20_000)
	for i := range texts {
		texts[i] = strings.Repeat(paragraph, 56) + fmt.Sprint("end-", i)
	}
	store := s.terminal(texts...)
	open := func(b *testing.B) {
		var untilMeters time.Duration
		for b.Loop() {
			start := time.Now()
			s.mustGet(sessionURL(store.Path()), "end-19999")
			b.StopTimer()
			s.awaitEvent(sessionURL(store.Path()), "of 200k")
			untilMeters += time.Since(start)
			s.server.pool.Remove(s.server.pool.Sessions()[0])
			s.server.library.infos = nil
			b.StartTimer()
		}
		b.ReportMetric(float64(untilMeters.Milliseconds())/float64(b.N), "ms-to-meters")
		b.ReportMetric(float64(must(os.Stat(store.Path())).Size())/1e6, "MB")
	}
	b.Run("whole", open)
	must(store.Append(&session.Compaction{Summary: "gist", FirstKeptEntryID: store.Entries()[19_980].ID()}))
	b.Run("compacted", open)
}
