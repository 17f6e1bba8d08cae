package live

import (
	"errors"
	"os"
	"sync"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/session"
)

// opened is a session as a room has it: running with its extensions, or only viewed.
type opened struct {
	running *harness.Session

	view    *session.Session
	viewDir string
	// viewer is a session over view that never starts, to tell the model and the
	// context's size. It is made on demand, since that decodes the whole context.
	viewer func() (*harness.Session, error)
}

func (o *opened) store() *session.Session {
	if o.running != nil {
		return o.running.Store()
	}
	return o.view
}

func (o *opened) dir() string {
	if o.running != nil {
		return o.running.Dir()
	}
	return o.viewDir
}

func (o *opened) session() (*harness.Session, error) {
	if o.running != nil {
		return o.running, nil
	}
	return o.viewer()
}

// newSession returns a session with extensions. It closes store if it fails.
func (h *Hub) newSession(store *session.Session) (s *harness.Session, err error) {
	options, err := h.Options()
	if err == nil {
		options.Store, options.Dir = store, "" // the session's own
		s, err = harness.New(options)
	}
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return s, nil
}

func (h *Hub) view(path string) (*opened, error) {
	view, err := session.View(path)
	if err != nil {
		return nil, err
	}
	options := h.Viewing
	options.Store = view
	if info, err := os.Stat(view.Header().CWD); err == nil && info.IsDir() { // a session can be read after its folder is gone
		options.Dir = view.Header().CWD
	}
	viewer := sync.OnceValues(func() (*harness.Session, error) { return harness.New(options) })
	return &opened{view: view, viewDir: options.Dir, viewer: viewer}, nil
}
