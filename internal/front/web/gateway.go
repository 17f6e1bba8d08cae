package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/session"
)

// Processes says how a server starts sessions in processes of their own.
type Processes struct {
	// Args are the options of their command lines, and SetUp is what they will give to [sessionproc.Self.Prepare].
	Args, SetUp []string
	// Confining names the options among those that confine the tools, by their parts of SetUp.
	Confining map[string]string
}

// gateway passes the routes of a live session on to its process, which answers them with [ForProcess].
//
// The server itself only views a session, until a page acts in it. Then the gateway
// starts a process for it. So no run is the server's, and none ends when the server does.
type gateway struct {
	Processes
	server *Server
	local  http.Handler
	// starting keeps two requests from starting two processes for one session.
	starting sync.Mutex
	// unavailable says that the last start found no way to make a process, so sessions run in the server.
	unavailable atomic.Bool
}

// owner is the process that answers for a session. Its key for the session differs from
// the page's if it has the file by another name.
type owner struct {
	sessionproc.Process
	key string
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rest, isSession := strings.CutPrefix(r.URL.Path, "/s/")
	key, action, complete := strings.Cut(rest, "/")
	c := call{w, r}
	var err error
	switch {
	case !isSession || !complete || r.ContentLength > maxMessage:
		g.local.ServeHTTP(w, r)
	case r.Method == http.MethodPost:
		err = g.post(c, key, action)
	case r.Method == http.MethodGet && action == "events":
		g.events(c, key)
	default:
		if o := g.ownerOf(c.ctx(), key); o != nil && o.SameVersion() {
			g.passOn(c, o, action)
		} else {
			g.local.ServeHTTP(w, r)
		}
	}
	if err != nil {
		c.fail(err)
	}
}

func (g *gateway) post(c call, key, action string) (err error) {
	var o *owner
	switch action {
	case "release", "delete":
		return g.endAndThen(c, key, action)
	case "abort", "unqueue", "answer", "rename", "fork": // These make no session run.
		if o = g.ownerOf(c.ctx(), key); o != nil && action == "fork" && (!o.SameVersion() || g.lacks(o) != "") {
			o = nil // A fork needs only the file.
		}
	default:
		if o, err = g.wake(c.ctx(), key); err != nil {
			return err
		}
	}
	if o == nil {
		g.local.ServeHTTP(c.w, c.r)
	} else {
		g.passOn(c, o, action)
	}
	return nil
}

// ownerOf returns nil for a session that is not live.
func (g *gateway) ownerOf(ctx context.Context, key string) *owner {
	among := func(all []sessionproc.Process, key string) *owner {
		for _, p := range all {
			if keyOf(p.Path) == key || slices.ContainsFunc(p.Guests, func(path string) bool { return keyOf(path) == key }) {
				g.server.library.admit(p.CWD)
				return &owner{p, key}
			}
		}
		return nil
	}
	if o := among(g.server.live.known(), key); o != nil { // It may have moved to another session since.
		if p, err := o.Refresh(ctx); err == nil && among([]sessionproc.Process{p}, key) != nil {
			return &owner{p, key}
		}
	}
	path, _ := g.server.library.path(ctx, key) // A new session is not in the library.
	if exists(path) && !session.InUse(path) {
		return nil
	}
	all := g.server.live.now(ctx)
	if p, ok := sessionproc.OwnerAmong(all, path); ok {
		key = keyOf(p.Path)
	}
	return among(all, key)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// wake returns the owner of a session, which it starts if need be. It returns nil
// where that cannot be done, and the server's own routes know what to do or to say.
func (g *gateway) wake(ctx context.Context, key string) (*owner, error) {
	o := g.ownerOnceMovedOut(ctx, key)
	// What an earlier tau web started with other options is started again, if that loses nothing.
	if o != nil && o.FromBrowser && (!slices.Equal(o.SetUp, g.SetUp) || !o.SameVersion()) && exists(o.File) && o.EndIfUnused(ctx) {
		o = nil
	}
	if o == nil {
		g.starting.Lock()
		defer g.starting.Unlock()
		path, _ := g.server.library.path(ctx, key)
		if exists(path) && !session.InUse(path) {
			if _, err := g.start(ctx, sessionproc.Opening{File: path}); err != nil && !errors.Is(err, sessionproc.ErrUnavailable) {
				return nil, err
			}
		}
		o = g.ownerOf(ctx, key)
	}
	if o != nil && g.lacks(o) != "" {
		return nil, fmt.Errorf("tau web runs with %s, and this session was started without it; fork the session, or end it with: tau kill %s", g.lacks(o), o.ID)
	}
	return o, nil
}

// moveOutTime bounds the wait for a fork, which may be staying for an answer or be another program's.
const moveOutTime = 5 * time.Second

// ownerOnceMovedOut is like ownerOf, but waits for a fork to leave the process that made it.
// A message that came sooner would run there, unlisted, and end with that process.
func (g *gateway) ownerOnceMovedOut(ctx context.Context, key string) *owner {
	for deadline := time.Now().Add(moveOutTime); ; {
		o := g.ownerOf(ctx, key)
		if o != nil && keyOf(o.Path) == o.key || g.unavailable.Load() {
			return o
		}
		path, _ := g.server.library.path(ctx, key)
		header, _ := session.ReadHeader(path)
		staying := o != nil || slices.Contains(g.server.pool.Guests(), path) || header.ParentSession != "" && session.InUse(path)
		if !staying || time.Now().After(deadline) || !wait(ctx, minPause, nil) {
			return g.ownerOf(ctx, key)
		}
	}
}

// lacks names an option by which the user expects the tools to be confined, and they are not.
func (g *gateway) lacks(o *owner) string {
	for fingerprint, option := range g.Confining {
		if !slices.Contains(o.SetUp, fingerprint) {
			return option
		}
	}
	return ""
}

// start goes on if the page leaves, since the request that follows may be waiting for the same process.
func (g *gateway) start(ctx context.Context, opening sessionproc.Opening) (sessionproc.Process, error) {
	process, err := sessionproc.StartForBrowser(context.WithoutCancel(ctx), g.Args, opening)
	g.unavailable.Store(errors.Is(err, sessionproc.ErrUnavailable))
	return process, err
}

// endAndThen ends a session's process, and then releases or deletes it as one that is only stored.
func (g *gateway) endAndThen(c call, key, action string) error {
	switch o := g.ownerOf(c.ctx(), key); {
	case o == nil:
	case o.Attached && action == "release":
		return nil
	case o.Attached:
		return errors.New("this session is open in a terminal; close it there first")
	case o.Busy || len(o.Guests) > 0:
		return harness.ErrBusy
	case !exists(o.File) && action == "release":
		return errors.New("this session has no file to come back from")
	case !exists(o.File):
		return cmp.Or(o.Kill(c.ctx()), c.reply(outcome{Go: place(o.CWD).URL()}))
	default:
		g.server.library.paths.Store(key, o.File)
		if err := o.Kill(c.ctx()); err != nil {
			return err
		}
	}
	g.local.ServeHTTP(c.w, c.r)
	return nil
}

var errWantsNewSession = errors.New("the process asks for a new session")

func (g *gateway) passOn(c call, o *owner, action string) {
	proxy := httputil.ReverseProxy{
		Transport: o.Process, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.Path, r.Out.URL.RawPath = "http", "session", "/s/"+o.key+"/"+action, ""
			// The session's extensions and commands have no business with the server's key.
			r.Out.Header.Del("Cookie")
			r.Out.Header.Del(keyHeader)
			if r.In.Method == http.MethodGet {
				sidebar, _ := g.server.frame(c.ctx(), place(o.CWD), "", "/s/"+o.key+"/") // A page does without.
				putSidebar(r.Out.Header, sidebar.Recent)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == statusWantsNewSession {
				return errWantsNewSession
			}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			if errors.Is(err, errWantsNewSession) {
				err = g.server.newSession(c, place(o.CWD))
			} else {
				err = errors.New("the session's process has just ended; try again")
			}
			if err != nil {
				c.fail(err)
			}
		},
	}
	proxy.ServeHTTP(c.w, c.r)
}

// newElsewhere begins a session in a process of its own, and reports whether this server does that.
func (s *Server) newElsewhere(c call, p place) (done bool, err error) {
	switch {
	case s.inProcess:
		c.w.WriteHeader(statusWantsNewSession)
		return true, nil
	case s.gateway == nil:
		return false, nil
	}
	process, err := s.gateway.start(c.ctx(), sessionproc.Opening{Dir: string(p)})
	if err != nil {
		return !errors.Is(err, sessionproc.ErrUnavailable), err
	}
	return true, c.reply(outcome{Go: sessionURL(process.Path)})
}
