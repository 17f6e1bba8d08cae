package sessionproc

// This file is about what tau web needs of a session's process.

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/app/sessionproc/headstart"
	"github.com/tau/tau/internal/base/jsonx"
)

// An Opening is the session that a page wants: the one in a file, or else a new one in a folder.
type Opening struct {
	File string `json:"file"`
	Dir  string `json:"dir"`
}

// StartForBrowser returns as soon as the session is listed, which is before its extensions have loaded.
// Args are the options of a tau command line. If the session is live already, that one is returned.
func StartForBrowser(ctx context.Context, args []string, opening Opening) (Process, error) {
	return startAlone(ctx, headstart.ForBrowser, args, jsonx.Must(opening))
}

// Opening returns what a page asked for, or nil if the process was not started for one.
func (s *Self) Opening() *Opening {
	if s == nil {
		return nil
	}
	return s.opening
}

// Live returns the session as pages see it. It is nil for a nil Self, and before [Self.Prepare].
func (s *Self) Live() *live.Session {
	if s == nil || s.server.Load() == nil {
		return nil
	}
	return s.server.Load().live
}

// SameVersion reports whether the session takes requests beyond those that every version does.
func (p Process) SameVersion() bool { return p.Protocol == ownVersion }

// Refresh returns the process as it is now.
func (p Process) Refresh(ctx context.Context) (Process, error) { return At(ctx, p.socket) }

// ReloadProviders is [live.Pool.ReloadProviders] in the session's process.
func (p Process) ReloadProviders(ctx context.Context, fallback *ai.Model) error {
	ctx, cancel := context.WithTimeout(ctx, statusTime)
	defer cancel()
	var ref string
	if fallback != nil {
		ref = fallback.Ref()
	}
	return p.call(ctx, routeProviders, ref, nil)
}

func (s *server) serveProviders(w http.ResponseWriter, r *http.Request) {
	var ref string
	if err := readJSON(w, r, &ref); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.pool.ReloadProviders(nil) // The model is among the session's only after that.
	models := s.session.Models()
	if i := slices.IndexFunc(models, func(m *ai.Model) bool { return m.Ref() == ref }); i >= 0 {
		s.pool.ReloadProviders(models[i])
	}
}

// NeedsTerminal tells the pages of a question that only a terminal can show, until end is called.
func (s *Self) NeedsTerminal() (end func()) {
	if s.Live() == nil {
		return func() {}
	}
	id := s.server.Load().session.Store().Header().ID
	return s.Live().TellUntil("warning", fmt.Sprintf("An extension waits for you in the terminal. Show it with: tau attach %s", id))
}

// ShowShell implements [live.Terminal].
func (p program) ShowShell(script string, hidden bool, cancel func()) live.ShellView {
	if view := p.view.Load(); view != nil {
		return (*view).ShowShell(script, hidden, cancel)
	}
	return nil
}
