package web

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/session"
)

const (
	// listAge is how long the list of live sessions is good for, so that many pages cost no more than one.
	listAge = 500 * time.Millisecond
	// listWait is how long a page waits for a new list. A process that is stopped holds that up for seconds.
	listWait = 500 * time.Millisecond
)

// directory knows the sessions that are live in processes of their own. A nil one knows none.
type directory struct {
	mu      sync.Mutex
	all     []sessionproc.Process
	listed  time.Time
	listing chan struct{} // closed when the list that is being made is in all
}

// recent returns the live sessions as they were a moment ago.
func (d *directory) recent(ctx context.Context) []sessionproc.Process {
	if d == nil {
		return nil
	}
	d.mu.Lock()
	if d.listing == nil && time.Since(d.listed) > listAge {
		done := make(chan struct{})
		d.listing, d.listed = done, time.Now()
		go func() {
			defer close(done)
			d.now(context.WithoutCancel(ctx))
			d.mu.Lock()
			defer d.mu.Unlock()
			d.listing = nil
		}()
	}
	listing, left := d.listing, listWait-time.Since(d.listed)
	d.mu.Unlock()
	if listing != nil {
		wait(ctx, left, listing)
	}
	return d.known()
}

// now asks every process.
func (d *directory) now(ctx context.Context) []sessionproc.Process {
	all, _ := sessionproc.List(ctx) // One that does not answer could not be shown either.
	d.mu.Lock()
	defer d.mu.Unlock()
	if ctx.Err() == nil {
		d.all = all
	}
	return all
}

func (d *directory) known() []sessionproc.Process {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.all
}

// addUnlisted adds the live sessions that are not among the stored ones, because they have
// no file or keep it elsewhere. A page's new session is left out until something is said in it.
func (d *directory) addUnlisted(ctx context.Context, stored []session.Info) []session.Info {
	var unlisted []session.Info
	for _, p := range slices.Backward(d.recent(ctx)) {
		isIt := func(info session.Info) bool { return info.Path == p.Path || p.File != "" && info.Header.ID == p.ID }
		if (!p.FromBrowser || p.Messages > 0) && !slices.ContainsFunc(stored, isIt) {
			unlisted = append(unlisted, session.Info{
				Header: session.Header{ID: p.ID, CWD: p.CWD}, Path: p.Path, Name: p.Name,
				Modified: p.Started, Messages: p.Messages, FirstMessage: p.FirstMessage,
			})
		}
	}
	if unlisted == nil {
		return stored
	}
	return append(unlisted, stored...)
}

// addActivities completes [Server.activities].
func (d *directory) addActivities(activities map[string]string) {
	for _, p := range d.recent(context.Background()) {
		if p.State == sessionproc.Waiting {
			activities[p.Path] = "asking"
		} else if p.Busy {
			activities[p.Path] = "running"
		}
	}
}

// reloadProviders is [live.Pool.ReloadProviders] in every process.
func (d *directory) reloadProviders(fallback *ai.Model) {
	ctx := context.Background() // Each request has its own limit.
	var reloading sync.WaitGroup
	for _, p := range d.now(ctx) {
		reloading.Go(func() { _ = p.ReloadProviders(ctx, fallback) }) // One that fails has /reload.
	}
	reloading.Wait()
}
