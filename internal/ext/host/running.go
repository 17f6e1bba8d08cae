package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/harness"
)

// slowAfter is how long the agent waits for a handler before it says so.
const slowAfter = 3 * time.Second

// runningCode names the extension whose code JavaScript is about to run, and what caused that.
type runningCode struct {
	Path    string `json:"path"`
	Trigger string `json:"trigger"` // an event, a tool, a /command or a key
}

// A codeTracker remembers whose code a process is running. JavaScript reports that
// beforehand, because a process that is stuck can no longer be asked.
type codeTracker struct {
	waitingForUser atomic.Bool

	mu     sync.Mutex
	latest runningCode
	paths  map[string]string // by trigger
}

func (t *codeTracker) enter(e runningCode) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.paths == nil {
		t.paths = map[string]string{}
	}
	t.latest, t.paths[e.Trigger] = e, e.Path
}

func (t *codeTracker) last() runningCode {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}

func (t *codeTracker) pathOf(trigger string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.paths[trigger]
}

// nameIfSlow tells the user whom the agent is waiting for, unless done is called soon.
func (p *Process) nameIfSlow(trigger string) (done func()) {
	if p.api == nil { // a script
		return func() {}
	}
	t, session := &p.running, p.Session()
	var (
		mu          sync.Mutex
		shown, over bool
		timer       *time.Timer
	)
	key := "tau.slow." + trigger
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(slowAfter, func() {
		mu.Lock()
		defer mu.Unlock()
		text := fmt.Sprintf("Waiting for the extension %s (%s)", shortName(t.pathOf(trigger)), trigger)
		switch {
		case over:
		case t.waitingForUser.Load():
			timer.Reset(slowAfter)
		case p.unattended():
			fmt.Fprintln(os.Stderr, text)
		default:
			shown = true
			session.Show(&harness.Status{Key: key, Text: text})
		}
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
		if over = true; shown {
			session.Show(&harness.Status{Key: key})
		}
	}
}

// shortName returns the part of an extension's path that tells it from the others.
func shortName(path string) string {
	name := filepath.Base(path)
	if strings.HasPrefix(name, "index.") {
		return filepath.Join(filepath.Base(filepath.Dir(path)), name)
	}
	return name
}
