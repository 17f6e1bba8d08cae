package web

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

// events keeps one stream open while a session gets a process, loses it and gets another.
// Whoever has the session next is asked for what follows the page's cursor, just as the page
// would ask after a lost connection, so nothing is lost or repeated across the change.
func (g *gateway) events(c call, key string) {
	page := &eventWriter{ResponseWriter: c.w, cursor: c.r.URL.Query().Get("cursor")}
	for !page.left {
		r := c.r.Clone(c.ctx())
		if query := r.URL.Query(); query.Has("cursor") {
			query.Set("cursor", page.cursor)
			r.URL.RawQuery = query.Encode()
		}
		sent := page.sent
		if o := g.ownerOf(c.ctx(), key); o != nil && o.SameVersion() {
			g.followProcess(page, r, o)
		} else {
			g.followFile(page, r, key)
		}
		if page.sent == sent || !wait(c.ctx(), minPause, nil) {
			return
		}
	}
}

// eventWriter is a page's stream, and knows what the page has got. Each call of Write must have one whole event.
type eventWriter struct {
	http.ResponseWriter
	cursor string
	sent   int
	// left says that the page has been sent on to another, and renamed that its heading has changed.
	left, renamed bool
}

// WriteHeader lets only the first source refuse the request. If a later one does, the stream ends.
func (w *eventWriter) WriteHeader(status int) {
	if w.left = true; w.sent == 0 {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *eventWriter) Write(event []byte) (int, error) {
	if w.left && w.sent > 0 {
		return len(event), nil
	}
	var u update
	if data, ok := bytes.CutPrefix(event, []byte("data: ")); ok && jsonx.Unmarshal(data, &u) == nil {
		w.sent, w.cursor, w.left = w.sent+1, u.Cursor, u.Go != ""
		w.renamed = w.renamed || u.Regions["heading"] != "" || u.Patches["heading"] != nil
	}
	return w.ResponseWriter.Write(event)
}

// Unwrap lets the stream be flushed.
func (w *eventWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// followFile serves the events of a session that is only viewed, until a process has it.
func (g *gateway) followFile(page *eventWriter, r *http.Request, key string) {
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	path, _ := g.server.library.path(ctx, key) // The route says what is wrong.
	go func() {
		defer stop()
		for pause := minPause; wait(ctx, pause, nil); {
			if pause = pollTime; !session.InUse(path) {
				continue
			}
			if o := g.ownerOf(ctx, key); o != nil && o.SameVersion() {
				return
			}
			pause = 4 * pollTime // A program without a socket has it, and asking all processes is not free.
		}
	}()
	g.local.ServeHTTP(page, r.WithContext(ctx))
}

// followProcess copies a process's events, and adds those of the sidebar, of which the process knows nothing.
func (g *gateway) followProcess(page *eventWriter, r *http.Request, o *owner) {
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	events := make(chan []byte)
	go func() {
		defer close(events)
		readEvents(ctx, o, r.URL.RawQuery, events)
	}()
	page.Header().Set("Content-Type", "text/event-stream")
	poll := time.NewTicker(pollTime)
	defer poll.Stop()
	for listing := ""; !page.left; {
		select {
		case event, open := <-events:
			if !open {
				return
			}
			_, _ = page.Write(event) // Flushing fails too.
		case <-poll.C:
			if now := fmt.Sprint(g.server.activities()); page.sent > 0 && (now != listing || page.renamed) {
				listing, page.renamed = now, false
				g.sendSidebar(ctx, page, o)
			}
		}
		if http.NewResponseController(page).Flush() != nil {
			return
		}
	}
}

// readEvents returns when the stream ends, for whatever reason. An event that was cut short is not passed on.
func readEvents(ctx context.Context, o *owner, query string, events chan<- []byte) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://session/s/"+o.key+"/events?"+query, nil)
	if err != nil {
		return
	}
	response, err := o.RoundTrip(request)
	if err != nil {
		return
	}
	defer response.Body.Close()
	for lines := bufio.NewReader(response.Body); response.StatusCode == http.StatusOK; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		} else if len(line) == 1 {
			continue
		}
		select {
		case events <- append(line, '\n'):
		case <-ctx.Done():
			return
		}
	}
}

func (g *gateway) sendSidebar(ctx context.Context, page *eventWriter, o *owner) {
	frame, err := g.server.frame(ctx, place(o.CWD), "", "/s/"+o.key+"/")
	if err != nil {
		return
	}
	if recent, err := fragment("recent", frame); err == nil {
		fmt.Fprintf(page, "data: %s\n\n", jsonx.Must(update{Cursor: page.cursor, Regions: map[string]template.HTML{"recent": recent}}))
	}
}
