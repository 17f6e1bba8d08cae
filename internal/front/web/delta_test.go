package web

import (
	"bufio"
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tau/tau/internal/base/jsonx"
)

func TestADeltaGivesTheNewText(t *testing.T) {
	part := rapid.SampledFrom([]string{"a", "é", "è", "©", "😀", "😁", "<p>", strings.Repeat("long ü ", 30), strings.Repeat("語", 70)})
	text := rapid.Map(rapid.SliceOf(part), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		old, next := text.Draw(t, "old"), text.Draw(t, "next")
		var got string
		for _, piece := range delta(old, next) {
			part, _ := piece.(string)
			if span, ok := piece.([2]int); ok {
				part = old[span[0]:span[1]]
			}
			if got += part; !utf8.ValidString(part) {
				t.Fatalf("%q is part of a character", part)
			}
		}
		if got != next {
			t.Fatalf("got %q", got)
		}
	})
}

func TestADeltaIsSmallWhenBothEndsChange(t *testing.T) {
	for _, body := range []string{numberedWords(0, 20_000), strings.Repeat(paragraph, 2000)} {
		thinking := func(latest string) string {
			return fmt.Sprint("<summary>", latest, "</summary>", body, latest, "</div>")
		}
		if size := len(jsonx.Must(delta(thinking("Now"), thinking("Now the cart")))); size > 1000 {
			t.Errorf("it takes %d bytes", size)
		}
	}
}

func TestAStreamingReplyIsNotSentAgain(t *testing.T) {
	const words, head = 1020, 1000
	pace := make(chan struct{})
	s := newSite(t, counting(words, func(ctx context.Context, word int) {
		if word >= head {
			wait(ctx, 2*patience, pace)
		}
	}))
	address := s.newSession()
	s.post(address+"send", url.Values{"text": {"count"}})
	s.sees(address, "w990.")
	for query, wantsWhole := range map[string]bool{"&patches=1": false, "": true} {
		response, err := s.client.Get(s.url + address + "events?cursor=" + query)
		must(0, err)
		events := bufio.NewReader(response.Body)
		wantIn(t, must(events.ReadString('\n')), "w500.")
		for range 5 {
			pace <- struct{}{}
		}
		var event string
		for !strings.Contains(event, `"moving"`) {
			event = must(events.ReadString('\n'))
		}
		if response.Body.Close(); strings.Contains(event, "w500.") != wantsWhole {
			t.Errorf("with %q, an update has %d bytes", query, len(event))
		}
	}
}
