package sessionproc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/unixsock"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/session"
)

// The routes of a session's socket. The first four must stay as they are in
// every version, so that a session can be seen to its end after an update.
const (
	routeStatus    = "/_live/status"
	routeWait      = "/_live/wait"
	routeKill      = "/_live/kill"
	routeRetire    = "/_live/retire"
	routeSubmit    = "/_live/submit"
	routeProviders = "/_live/providers"
	routeTerminal  = "/_live/terminal"

	versionHeader = "Tau-Version"
	// ownVersion ends with a number for the routes and the frames, which can change between releases.
	ownVersion      = version.Tau + "+1"
	terminalUpgrade = "tau-terminal"
)

// A Process is a live session as its clients see it. Its Status is from when it was found.
type Process struct {
	Status `json:"status"`
	// SetUp is what its process gave to [Self.Prepare].
	SetUp []string `json:"setUp"`
	// Protocol is its version of the routes.
	Protocol string `json:"protocol"`
	// Path is its [live.Session.Path], and Guests are its [live.Pool.Guests].
	Path   string   `json:"path"`
	Guests []string `json:"guests"`
	// FromBrowser says that tau web started it.
	FromBrowser bool `json:"fromBrowser"`
	// Busy says that it has work in hand, even if that is waiting for an answer.
	Busy         bool   `json:"busy"`
	Messages     int    `json:"messages"`
	FirstMessage string `json:"firstMessage"`

	socket string
}

// At returns the session that listens on a socket.
func At(ctx context.Context, socket string) (Process, error) {
	ctx, cancel := context.WithTimeout(ctx, statusTime)
	defer cancel()
	p := Process{socket: socket}
	if err := p.call(ctx, routeStatus, nil, &p); err != nil {
		return Process{}, err
	}
	return p, nil
}

// RoundTrip sends a request to the session, whatever host it names, so a
// Process can be the transport of a reverse proxy. [Service.Pages] answers it.
func (p Process) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set(versionHeader, ownVersion)
	transport := &http.Transport{
		DisableKeepAlives: true, DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return unixsock.Dial(p.socket) },
	}
	return transport.RoundTrip(request)
}

// post returns the body of a response that is no refusal.
func (p Process) post(ctx context.Context, route string, body any) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://session"+route, bytes.NewReader(jsonx.Must(body)))
	if err != nil {
		return nil, err
	}
	if route == routeTerminal {
		request.Body, request.ContentLength = http.NoBody, 0
		request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {terminalUpgrade}}
	}
	response, err := p.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 4096))
		return nil, errors.New(strings.TrimSpace(string(reason)))
	}
	return response.Body, nil
}

func (p Process) call(ctx context.Context, route string, body, result any) error {
	response, err := p.post(ctx, route, body)
	if err != nil {
		return err
	}
	defer response.Close()
	data, err := io.ReadAll(response)
	if err != nil || result == nil {
		return err
	}
	return jsonx.Unmarshal(data, result)
}

// Wait returns when the session has nothing more to do and no question is open.
func (p Process) Wait(ctx context.Context) (Outcome, error) {
	var outcome Outcome
	err := p.call(ctx, routeWait, nil, &outcome)
	if err == nil || ctx.Err() != nil {
		return outcome, err
	}
	// The process ended first, or left the session.
	if outcome, ok := OutcomeOfUnsaved(p.ID); ok {
		return outcome, nil
	}
	store, err := session.View(p.File)
	if err != nil {
		return Outcome{CutShort: true}, nil
	}
	defer store.Close()
	return OutcomeOfEnded(store), nil
}

// Kill ends the session as SIGTERM would, and returns when it is closed.
func (p Process) Kill(ctx context.Context) error { return p.end(ctx, routeKill) }

// EndIfUnused is like Kill for a session that is idle and in no terminal. It reports whether it was one.
func (p Process) EndIfUnused(ctx context.Context) bool { return p.end(ctx, routeRetire) == nil }

func (p Process) end(ctx context.Context, route string) error {
	response, err := p.post(ctx, route, nil)
	if err != nil {
		return err
	}
	defer response.Close()
	_, _ = io.Copy(io.Discard, response) // The process never finishes its response.
	return ctx.Err()
}

// Submit sends a message, which waits for the end of a run that is under way.
func (p Process) Submit(ctx context.Context, text string) error {
	return p.call(ctx, routeSubmit, text, nil)
}
