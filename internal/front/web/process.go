package web

import (
	"context"
	"encoding/base64"
	"net/http"

	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/base/jsonx"
)

const (
	// sidebarHeader brings a process the list of other sessions, which only the gateway reads.
	sidebarHeader = "Tau-Sidebar"
	// statusWantsNewSession is a process's answer to /new, which only the gateway can carry out.
	statusWantsNewSession = http.StatusMisdirectedRequest
)

// ForProcess returns the routes of the sessions in a pool, for the socket of a session's process.
// They have no guard, since only the user can reach that socket and tau web guards what it passes on.
func ForProcess(pool *live.Pool) http.Handler {
	s := &Server{pool: pool, library: newLibrary("", pool.Viewing.Dir, pool), inProcess: true}
	routes := s.routes()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var recent []listed
		if data, err := base64.StdEncoding.DecodeString(r.Header.Get(sidebarHeader)); err == nil {
			_ = jsonx.Unmarshal(data, &recent) // Only a request for a page has one.
		}
		routes.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), sidebarKey{}, recent)))
	})
}

type sidebarKey struct{}

func putSidebar(header http.Header, recent []listed) {
	header.Set(sidebarHeader, base64.StdEncoding.EncodeToString(jsonx.Must(recent)))
}

// sidebarIn returns the sidebar that came with a request to a session's process.
func sidebarIn(ctx context.Context) (recent []listed, ok bool) {
	recent, ok = ctx.Value(sidebarKey{}).([]listed)
	return recent, ok
}
