package sessionproc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/unixsock"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/internal/tui/relay"
)

// maxSubmitted bounds a message that comes over the socket, as standard input is bounded.
const maxSubmitted = 64 << 20

// server answers on a session's socket.
type server struct {
	*tracker
	host  *relay.Host
	stop  func(syscall.Signal) bool
	since time.Time
	setUp []string
	idle  *idleTimer
	// cutShort is set when the process is told to end while a run is under way.
	cutShort    atomic.Bool
	fromBrowser bool
	// pages serves the routes that are not this package's.
	pages func() http.Handler

	listening sync.Mutex
	socket    string
	listener  net.Listener
}

// listen returns the socket's path. It makes a new socket if someone has emptied the cache since the last call.
func (s *server) listen() (string, error) {
	s.listening.Lock()
	defer s.listening.Unlock()
	if _, err := os.Lstat(s.socket); err == nil {
		return s.socket, nil
	}
	path, err := newSocketPath()
	if err != nil {
		return "", err
	}
	listener, err := unixsock.Listen(path)
	if err != nil {
		return "", err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return "", errors.Join(err, listener.Close(), os.Remove(path))
	}
	if s.listener != nil {
		s.listener.Close()
	}
	s.socket, s.listener = path, listener
	web := &http.Server{Handler: s, ErrorLog: log.New(io.Discard, "", 0)} // Standard error is the screen.
	web.MaxHeaderBytes = maxSubmitted                                     // A page's sidebar comes in one.
	crash.Go(func() { _ = web.Serve(listener) })
	return path, nil
}

// unlist takes the session off the list. Requests under way go on until the process ends.
func (s *server) unlist() {
	s.listening.Lock()
	defer s.listening.Unlock()
	os.Remove(s.socket)
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch theirs := r.Header.Get(versionHeader); {
	case r.URL.Path == routeStatus:
		_ = jsonx.MarshalWrite(w, s.describe())
	case r.URL.Path == routeWait:
		s.serveWait(w, r)
	case r.URL.Path == routeRetire && !s.unused():
		http.Error(w, "the session is in use", http.StatusConflict)
	case r.URL.Path == routeKill, r.URL.Path == routeRetire:
		_ = http.NewResponseController(w).Flush()
		s.stop(syscall.SIGTERM)
		<-r.Context().Done()
	case theirs != ownVersion:
		http.Error(w, s.versionAdvice(theirs), http.StatusConflict)
	default:
		defer s.idle.hold()()
		s.serveSameVersion(w, r)
	}
}

func (s *server) serveSameVersion(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case routeTerminal:
		s.serveTerminal(w)
	case routeSubmit:
		s.serveSubmit(w, r)
	case routeProviders:
		s.serveProviders(w, r)
	default:
		s.pages().ServeHTTP(w, r)
	}
}

func (s *server) unused() bool { return !s.host.Attached() && s.atRest() }

func (s *server) versionAdvice(theirs string) string {
	return fmt.Sprintf("the session runs Tau %s, and this is Tau %s. Let it finish with tau wait %[3]s, end it with tau kill %[3]s, and then continue it with tau --session %[3]s",
		ownVersion, theirs, s.session.Store().Header().ID)
}

func (s *server) describe() Process {
	store := s.session.Store()
	p := Process{
		Status: s.status(), SetUp: s.setUp, Protocol: ownVersion, Path: s.live.Path(), Guests: s.pool.Guests(),
		FromBrowser: s.fromBrowser, Busy: s.live.State().Activity != "" || !s.fromBrowser && !s.hasStarted(),
	}
	stats := store.Stats()
	p.Messages = stats.UserMessages + stats.AssistantMessages
	for _, entry := range store.Entries() {
		if entry.Role() == "user" {
			if prompt, ok := entry.Message().(*ai.UserMessage); ok {
				p.FirstMessage = brief(prompt.Content.Text())
			}
			break
		}
	}
	return p
}

func (s *server) status() Status {
	store := s.session.Store()
	status := Status{
		ID: store.Header().ID, CWD: s.session.Dir(), Name: store.Name(), Cost: store.Stats().Usage.Cost.Total,
		Attached: s.host.Attached(), File: store.Path(), PID: os.Getpid(), Started: s.since, Version: version.Tau,
	}
	if model := s.session.Model(); model != nil {
		status.Model = model.Ref()
	}
	status.State, status.Doing = s.state()
	return status
}

func (s *server) serveWait(w http.ResponseWriter, r *http.Request) {
	awaited, since := s.session.Store(), ai.Now()
	if err := s.wait(r.Context()); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	outcome := s.outcome()
	// After /new or /resume, the client must read the file that it knows, unless the work went on in the new session.
	if s.session.Store() != awaited && (outcome.Reply == nil || outcome.Reply.Timestamp < since) {
		http.Error(w, "the process has moved to another session", http.StatusGone)
		return
	}
	outcome.CutShort = outcome.CutShort || s.cutShort.Load()
	_ = jsonx.MarshalWrite(w, outcome)
}

func (s *server) serveSubmit(w http.ResponseWriter, r *http.Request) {
	var text string
	err := readJSON(w, r, &text)
	if err == nil {
		err = submit(context.WithoutCancel(r.Context()), s.session.Session, harness.Input{Text: text})
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func readJSON(w http.ResponseWriter, r *http.Request, value any) error {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxSubmitted))
	if err != nil {
		return err
	}
	return jsonx.Unmarshal(data, value)
}

// submit does not outwait an extension's command, which may need the very user who is waiting for it to return.
func submit(ctx context.Context, session *harness.Session, input harness.Input) error {
	done := make(chan error, 1)
	input.Delivery = harness.FollowUp
	crash.Go(func() {
		_, err := session.Submit(ctx, input)
		done <- err
	})
	select {
	case err := <-done:
		return err
	case <-time.After(submitTime):
		return nil
	}
}

func (s *server) serveTerminal(w http.ResponseWriter) {
	// The client sends nothing until it has the response, so the server has buffered nothing.
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintf(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: %s\r\n\r\n", terminalUpgrade)
	s.host.Serve(conn)
}
