package live

import (
	"errors"
	"sync"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/session"
)

// backing is what lies behind a live session: a harness that runs with its extensions, or only a view of the file.
type backing struct {
	running *app.Session

	view    *session.Session
	viewDir string
	// viewer is a session over view that never starts, to tell the model and the
	// context's size. It is made on demand, since that decodes the whole context.
	viewer func() (*app.Session, error)
}

func (b *backing) store() *session.Session {
	if b.running != nil {
		return b.running.Store()
	}
	return b.view
}

func (b *backing) dir() string {
	if b.running != nil {
		return b.running.Dir()
	}
	return b.viewDir
}

func (b *backing) session() (*app.Session, error) {
	if b.running != nil {
		return b.running, nil
	}
	return b.viewer()
}

// newSession returns a session with extensions, in dir or with "" in its own folder. It closes store if it fails.
func (p *Pool) newSession(store *session.Session, dir string) (*app.Session, error) {
	options := p.Options
	options.Store, options.Dir = store, dir
	s, err := app.New(options)
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return s, nil
}

// newViewer returns a session without extensions.
func newViewer(options harness.Options) (*app.Session, error) {
	s, err := harness.New(options)
	if err != nil {
		return nil, err
	}
	return app.Wrap(s), nil
}

func (p *Pool) view(path string) (*backing, error) {
	view, err := session.View(path)
	if err != nil {
		return nil, err
	}
	options := p.Viewing
	options.Store = view
	if fspath.IsDir(view.Header().CWD) { // a session can be read after its folder is gone
		options.Dir = view.Header().CWD
	}
	viewer := sync.OnceValues(func() (*app.Session, error) { return newViewer(options) })
	return &backing{view: view, viewDir: options.Dir, viewer: viewer}, nil
}
