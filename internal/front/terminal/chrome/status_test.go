package chrome

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// host counts the frames that are asked for.
type host struct {
	tui.Host
	frames int
}

func (h *host) RedrawAfter(time.Duration) { h.frames++ }

func TestStatusTellsOfSilenceAndRestsWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &host{}
		s := NewStatus(&look.Look{Host: h, Theme: theme.System(theme.Terminal{})})
		expect := func(after time.Duration, want string) {
			t.Helper()
			time.Sleep(after)
			if _, got, _ := strings.Cut(text.Strip(s.Label()), " "); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		s.StartRun()
		s.Heard()
		expect(4*time.Second, "Working 4s")
		expect(61*time.Second, "Working 1m5s · silent for 1m5s")
		s.EndReply() // a tool runs
		expect(10*time.Second, "Working 1m15s")
		end := s.Begin(Task{Label: "Retrying", Until: time.Now().Add(3 * time.Second)})
		expect(1500*time.Millisecond, "Retrying in 2s")
		end()
		s.EndRun()
		h.frames = 0
		if expect(0, ""); h.frames > 0 {
			t.Error("an idle status asked for a frame")
		}
	})
}
