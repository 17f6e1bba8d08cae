package tshost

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

// An entrance is JavaScript's word that an extension's code is about to run.
type entrance struct {
	Path     string `json:"path"`
	Activity string `json:"activity"` // an event, a tool, a /command or a key
}

// activity knows whose code a process is running, which a stuck process cannot be asked.
type activity struct {
	waitingForUser atomic.Bool

	mu     sync.Mutex
	latest entrance
	paths  map[string]string // by activity
}

func (a *activity) enter(e entrance) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.paths == nil {
		a.paths = map[string]string{}
	}
	a.latest, a.paths[e.Activity] = e, e.Path
}

func (a *activity) last() entrance {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.latest
}

func (a *activity) pathOf(activity string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.paths[activity]
}

// nameIfSlow tells the user whom the agent is waiting for, unless done is called soon.
func (p *Process) nameIfSlow(activity string) (done func()) {
	if p.api == nil { // a script
		return func() {}
	}
	a, session := &p.activity, p.Session()
	var (
		mu          sync.Mutex
		shown, over bool
		timer       *time.Timer
	)
	key := "tau.slow." + activity
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(slowAfter, func() {
		mu.Lock()
		defer mu.Unlock()
		text := fmt.Sprintf("Waiting for the extension %s (%s)", shortName(a.pathOf(activity)), activity)
		switch {
		case over:
		case a.waitingForUser.Load():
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
