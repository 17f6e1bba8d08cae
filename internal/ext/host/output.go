package host

import (
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/harness"
)

// Console output becomes at most one notice of this size in this time.
const (
	outputInterval = 100 * time.Millisecond
	maxOutput      = 8 << 10
)

// output shows what extensions print while Tau has the terminal.
type output struct {
	session *harness.Session

	mu      sync.Mutex
	pending strings.Builder
	dropped bool
}

func (o *output) write(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pending.Len() == 0 && text != "" {
		time.AfterFunc(outputInterval, o.flush)
	}
	kept := min(len(text), maxOutput-o.pending.Len())
	o.pending.WriteString(text[:kept])
	o.dropped = o.dropped || kept < len(text)
}

func (o *output) flush() {
	o.mu.Lock()
	text := strings.TrimRight(strings.ToValidUTF8(o.pending.String(), ""), "\r\n")
	if o.dropped {
		text += "…"
	}
	o.pending.Reset()
	o.dropped = false
	o.mu.Unlock()
	if text != "" {
		o.session.Show(&harness.Notice{Message: text})
	}
}
