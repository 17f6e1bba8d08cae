// Package ollama takes a Chat Completions request to Ollama's own API instead.
//
// Ollama's compatible route gives a model the server's default window, as
// little as 4,096 tokens, and drops the messages that do not fit without an
// error. Only its own API takes a window and can be told to drop nothing. The
// request is translated last and the reply first, so that settings, hooks and
// the decoder see Chat Completions on either route.
package ollama

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/ollamamodel"
)

const (
	compatiblePath = "/v1/chat/completions"
	usualPort      = "11434"
	patience       = time.Second
	askTimeout     = 10 * time.Second
	// unstatedWindow is what models.json gives a model without a contextWindow. Few machines have the memory for it.
	unstatedWindow = 128_000
)

// Servers remembers which models an Ollama server runs. The zero value is
// ready, and it is safe for concurrent use.
type Servers struct {
	known sync.Map // from a request's URL and model to its facts
}

// facts are what a server has said about a model.
type facts struct {
	native bool // Ollama runs the model itself
	most   int  // the largest window that the model takes, or zero if that is unknown
	usual  int  // the window for a model whose definition gives none
}

// Detour returns the way to Ollama's own API for a request to address, or nil if that cannot be Ollama's.
func (s *Servers) Detour(model *ai.Model, address string) wire.Detour {
	path, _, _ := strings.Cut(address, "?")
	if !strings.HasSuffix(path, compatiblePath) || (tuning.Vendor{Domains: "ollama.com"}).Serves(model) {
		return nil
	}
	return &detour{servers: s, model: model, key: address + " " + model.ID}
}

// A detour serves one request.
type detour struct {
	servers *Servers
	model   *ai.Model
	key     string
	sent    *http.Request
	native  bool // the request went to Ollama's own API
	window  int
}

// Send asks a server what it is only if something suggests Ollama, so that other servers get no request but the user's.
func (d *detour) Send(req *http.Request) (*http.Response, error) {
	d.sent = req
	found, known := d.known()
	switch {
	case known:
	case strings.Contains(strings.ToLower(d.model.Provider), "ollama") || req.URL.Port() == usualPort:
		found = d.ask(req)
	case wire.IsLocal(d.model, req.URL):
		resp, err := d.sendUnlessOllama(req)
		if found, _ = d.known(); err == nil || !found.native {
			return resp, err
		}
	}
	if d.native = found.native; !d.native {
		return wire.Send(req)
	}
	return d.sendNative(req, found)
}

// sendUnlessOllama asks a server that is slow to answer what it is, and gives
// the request up if it is Ollama. Ollama says nothing until it has loaded the
// model and read the prompt, and all that would have to be done again.
func (d *detour) sendUnlessOllama(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	var decided sync.Once // a response that has arrived is never cancelled from here
	timer := time.AfterFunc(patience, func() {
		if d.ask(req).native {
			decided.Do(cancel)
		}
	})
	defer timer.Stop()
	resp, err := wire.Send(req.WithContext(ctx))
	if decided.Do(func() {}); err == nil && ctx.Err() != nil {
		resp.Body.Close()
		return nil, ctx.Err()
	}
	return resp, err
}

// Opens knows any other Ollama by the fingerprint in its reply. A gateway passes that on, so the server is asked too.
func (d *detour) Opens(event []byte) bool {
	if d.native || !bytes.Contains(event, []byte(`"fp_ollama"`)) {
		return false
	}
	found, known := d.known()
	if !known {
		found = d.ask(d.sent)
	}
	return found.native
}

func (d *detour) Window() int { return d.window }

func (d *detour) known() (facts, bool) {
	stored, ok := d.servers.known.Load(d.key)
	found, _ := stored.(facts)
	return found, ok
}

var errNotOllama = errors.New("the server does not answer as Ollama does")

// ask remembers only an answer that will hold: a server may be started, or a model pulled, before the next request.
func (d *detour) ask(req *http.Request) facts {
	var server struct {
		Version string `json:"version"`
	}
	var model ollamamodel.Details
	err := fetch(req, http.MethodGet, "/api/version", nil, &server)
	if errors.Is(err, errNotOllama) || err == nil && server.Version == "" {
		d.servers.known.Store(d.key, facts{})
		return facts{}
	}
	if err != nil || fetch(req, http.MethodPost, "/api/show", jsonx.Must(wire.Object{"model": d.model.ID}), &model) != nil {
		return facts{}
	}
	found := facts{native: !model.InCloud(d.model.ID), most: model.Maximum(), usual: model.Window()}
	d.servers.known.Store(d.key, found)
	return found
}

func fetch(beside *http.Request, method, path string, body []byte, answer any) error {
	ctx, cancel := context.WithTimeout(beside.Context(), askTimeout)
	defer cancel()
	resp, err := wire.Send(sibling(ctx, beside, method, path, body))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, wire.MaxEventBytes))
	if err == nil && (resp.StatusCode != http.StatusOK || jsonx.Unmarshal(data, answer) != nil) {
		return errNotOllama
	}
	return err
}

// sibling returns a request for another path of the same server, with the same credentials.
func sibling(ctx context.Context, of *http.Request, method, path string, body []byte) *http.Request {
	req, old := of.Clone(ctx), of.URL
	req.URL = &url.URL{
		Scheme: old.Scheme, User: old.User, Host: old.Host,
		Path: strings.TrimSuffix(old.Path, compatiblePath) + path, RawQuery: old.RawQuery,
	}
	req.Method = method
	wire.SetBody(req, body)
	return req
}

func (d *detour) sendNative(req *http.Request, found facts) (*http.Response, error) {
	body, _ := req.GetBody() // it is in memory, so neither step can fail
	payload, _ := io.ReadAll(body)
	window := d.model.ContextWindow
	if window <= 0 || window == unstatedWindow || d.model.Guessed.ContextWindow {
		window = found.usual
	}
	native, err := translateRequest(payload, window)
	if err != nil {
		return nil, err
	}
	if d.window = native.window(); found.most > 0 {
		d.window = min(d.window, found.most)
	}
	resp, err := wire.Send(sibling(req.Context(), req, http.MethodPost, "/api/chat", jsonx.Must(native)))
	if err == nil && resp.StatusCode == http.StatusOK {
		resp.Body = translateReply(resp.Body)
	}
	return resp, err
}
