package tshost

import (
	"context"
	"errors"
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

var errNeverSettles = errors.New("it waits for a promise that nothing is left to settle")

// holdUp runs a call that the agent has to wait for. If that takes long, the
// user learns whose it is. Where no user could abort it, it ends once it is hopeless.
func (p *Process) holdUp(ctx context.Context, activity string, call func(context.Context) error) error {
	if p.api == nil { // a script, whose waits are its own affair
		return call(ctx)
	}
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	defer p.activity.nameIfSlow(p.Session(), activity, func() {
		for stalled := false; sleep(ctx, abortGrace); {
			if p.Conn.Call(ctx, "host.isStalled", nil, &stalled) == nil && stalled {
				giveUp(errNeverSettles)
			}
		}
	})()
	err := call(ctx)
	if cause := context.Cause(ctx); errors.Is(err, context.Canceled) && errors.Is(cause, errNeverSettles) {
		return cause
	}
	return err
}

// nameIfSlow tells the user whom the agent is waiting for, unless done is called soon. Without a user, it also starts unattended.
func (a *activity) nameIfSlow(session *harness.Session, activity string, unattended func()) (done func()) {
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
		case session.Frontend().Ask == nil:
			fmt.Fprintln(os.Stderr, text)
			go unattended()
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
