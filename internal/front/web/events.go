package web

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

const (
	// minPause gathers the changes of about three frames of a screen into one update.
	minPause = 50 * time.Millisecond
	maxPause = time.Second
	// pollTime is how often a page looks for what a terminal has appended, and at the other sessions.
	pollTime = 250 * time.Millisecond
)

// update is one server-sent event: all that has changed for a page.
type update struct {
	Reset   bool                     `json:"reset,omitzero"`
	Settled template.HTML            `json:"settled,omitempty"`
	Regions map[string]template.HTML `json:"regions,omitempty"` // new content, by the id of the element
	// Patches has the pieces of a region's new content, for a page that asked for them.
	Patches map[string][]any `json:"patches,omitempty"`
	// Cursor is the last settled entry. A page that reconnects starts after it.
	Cursor string `json:"cursor"`
	Go     string `json:"go,omitempty"`
	command.Draft
}

func (u update) isEmpty() bool {
	return !u.Reset && u.Settled == "" && len(u.Regions)+len(u.Patches) == 0 && u.IsEmpty() && u.Go == ""
}

// feed makes the updates for one page.
type feed struct {
	sent    map[string]template.HTML
	patches bool // the page takes them
	next    update
	err     error
}

// set adds a region to the next update, unless the page has it already.
func (f *feed) set(region string, content template.HTML) {
	content = template.HTML(strings.ToValidUTF8(string(content), "\uFFFD")) // as the page will have it, since patches count its bytes
	switch old, known := f.sent[region]; {
	case known && old == content:
	case known && f.patches && content != "":
		f.next.Patches[region] = delta(string(old), string(content))
	default:
		f.next.Regions[region] = content
	}
	f.sent[region] = content
}

// render is set for a region with a template of its name.
func (f *feed) render(region string, data any) {
	if f.err == nil {
		var content template.HTML
		content, f.err = fragment(region, data)
		f.set(region, content)
	}
}

// stream sends what gather puts in the feed, now, after each change and at each poll, until the page goes.
func stream(c call, signal *live.Notifier, gather func(*feed)) {
	c.w.Header().Set("Content-Type", "text/event-stream")
	f := &feed{sent: map[string]template.HTML{}, patches: c.field("patches") != ""}
	for {
		changed, start := signal.Changed(), time.Now()
		f.next = update{Regions: map[string]template.HTML{}, Patches: map[string][]any{}}
		if gather(f); f.err != nil {
			return // the page reconnects, and so learns what is wrong
		}
		// A long reply takes longer to render, so the pause grows to leave the processor to others.
		pause := min(max(minPause, 4*time.Since(start)), maxPause)
		if u := f.next; !u.isEmpty() {
			_, _ = fmt.Fprintf(c.w, "data: %s\n\n", jsonx.Must(u)) // flushing fails too
			if http.NewResponseController(c.w).Flush() != nil || u.Go != "" {
				return
			}
		}
		if !wait(c.ctx(), pause, nil) || !wait(c.ctx(), pollTime, changed) {
			return
		}
	}
}

// wait returns after a time or at an event, and reports whether the page is still there.
func wait(ctx context.Context, limit time.Duration, event <-chan struct{}) bool {
	select {
	case <-event:
	case <-time.After(limit):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (s *Server) settingsEvents(c call, _ place) error {
	stream(c, &s.dialogs.Notifier, func(f *feed) { f.render("board", &s.dialogs) })
	return nil
}

// sessionEvents keeps a tab of a session up to date. Only the chat names a cursor, and gets the transcript.
func (s *Server) sessionEvents(c call, sess *live.Session) error {
	page := newSessionFeed(s, sess, c.r.URL.Query())
	stream(c, &sess.Notifier, func(f *feed) {
		sess.Poll()
		if err := page.gather(c.ctx(), f); err != nil {
			f.err = err
		}
	})
	return nil
}

// sessionFeed is what one page has been told of a session.
type sessionFeed struct {
	server     *Server
	sess       *live.Session
	path       string
	transcript transcript
	version    int
	title      string
	listing    string // what the sidebar depends on
}

func newSessionFeed(s *Server, sess *live.Session, query url.Values) *sessionFeed {
	return &sessionFeed{
		server: s, sess: sess, path: sess.Path(), version: -1,
		transcript: transcript{cursor: query.Get("cursor"), known: query.Has("cursor")},
	}
}

func (p *sessionFeed) gather(ctx context.Context, f *feed) error {
	if path := p.sess.Path(); path != p.path {
		f.next.Go = sessionURL(path)
		return nil
	}
	var state live.State
	err := p.sess.Read(func(store *session.Session) error {
		state = p.sess.State()
		return p.gatherTranscript(f, store, state)
	})
	if err != nil {
		return err
	}
	p.gatherStatus(f, state)
	f.render("board", &p.sess.Dialogs)
	if err := p.gatherSidebar(ctx, f); err != nil || f.err != nil {
		return cmp.Or(err, f.err)
	}
	// The draft is taken last, when the update is sure to go out, and not from a session that has just moved.
	if p.transcript.known && p.sess.Path() == p.path && ctx.Err() == nil {
		f.next.Draft = p.sess.TakeDraft()
	}
	return nil
}

func (p *sessionFeed) gatherTranscript(f *feed, store *session.Session, state live.State) error {
	if !p.transcript.known {
		return nil
	}
	progress, err := p.transcript.advance(store, state)
	f.next.Reset, f.next.Settled, f.next.Cursor = progress.Reset, progress.Settled, p.transcript.cursor
	f.set("moving", progress.Moving)
	return err
}

func (p *sessionFeed) gatherStatus(f *feed, state live.State) {
	if state.Version == p.version {
		return
	}
	p.version = state.Version
	err := p.sess.Inspect(func(s *app.Session) {
		st := fullStatus(s, state)
		p.title = st.Title
		for _, region := range []string{"heading", "activity", "choices", "buttons", "meters", "commands"} {
			f.render(region, st)
		}
	})
	if err != nil {
		p.sess.Tell("error", err.Error())
	}
}

// gatherSidebar lists the sessions again only if this one's title or any one's activity has changed.
func (p *sessionFeed) gatherSidebar(ctx context.Context, f *feed) error {
	listing := fmt.Sprint(p.title, p.server.activities())
	if listing == p.listing || p.server.inProcess { // There the gateway sends it.
		return nil
	}
	p.listing = listing
	frame, err := p.server.frame(ctx, place(p.sess.Dir()), "", sessionURL(p.path))
	f.render("recent", frame)
	return err
}
