package acp

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/crash"
)

// A thread is a session as an editor has it open.
//
// An editor drops what it gets for a session that it does not know yet. So until
// the response that opens the thread is sent, updates are held and questions wait.
type thread struct {
	server  *server
	id      sdk.SessionId
	folder  folder
	session *app.Session
	life    context.Context
	close   func() error

	started   chan struct{}
	startErr  error // set before started is closed
	announced chan struct{}

	calls     calls
	questions questions
	reply     reply
	planning  atomic.Bool
	// switching is held during a change of mode, because plan mode's command is a toggle.
	switching sync.Mutex
	// turn is held by the prompt that is being answered.
	turn sync.Mutex
	// signedOut says that the last prompt failed for want of credentials. The turn's lock guards it.
	signedOut bool

	// mu keeps updates in order. It is held while one is written.
	mu   sync.Mutex
	held []sdk.SessionUpdate
}

func newThread(s *server) *thread {
	t := &thread{server: s, started: make(chan struct{}), announced: make(chan struct{})}
	t.questions.open, t.questions.asked = map[*context.CancelFunc]bool{}, make(chan struct{}, 1)
	t.calls.open, t.calls.used = map[string]*sdk.SessionUpdateToolCall{}, map[string]int{}
	var end context.CancelFunc
	t.life, end = context.WithCancel(s.life)
	t.close = sync.OnceValue(func() error {
		end()
		ctx, cancel := context.WithTimeout(context.Background(), closeTime)
		defer cancel()
		return t.session.Close(ctx)
	})
	return t
}

// start loads the extensions. It returns when they have loaded, or when a question holds them up.
func (t *thread) start(ctx context.Context) error {
	t.restorePlanning()
	t.session.Subscribe(t.observe)
	crash.Go(func() {
		defer close(t.started)
		// To extensions this is the mode "rpc", which has dialogs and notices but no terminal to draw on.
		frontend := harness.Frontend{Mode: "rpc", Ask: t.askDialog, AskTrust: t.askTrust}
		if t.startErr = t.session.Start(t.life, frontend); t.startErr == nil {
			t.startErr = t.server.Started(t.session)
		}
	})
	select {
	case <-t.started:
		return t.usable()
	case <-t.questions.asked:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// usable says why a thread that has started can answer no prompt.
func (t *thread) usable() error {
	if t.startErr != nil || t.session.Model() != nil {
		return t.startErr
	}
	err := harness.ErrNoModel
	if reasons := t.session.Workspace().Auth.Unready(); len(reasons) > 0 {
		err = errors.Join(err, errors.New(strings.Join(reasons, "\n")))
	}
	return err
}

// awaitStart waits until no update is held any more, and the session has started or has failed to.
func (t *thread) awaitStart(ctx context.Context) error {
	for _, step := range []chan struct{}{t.announced, t.started} {
		select {
		case <-step:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return t.startErr
}

// announce sends what was held, once the editor knows the session.
func (t *thread) announce() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, update := range t.held {
		t.write(update)
	}
	t.held = nil
	close(t.announced)
}

// send sends updates, or holds them.
func (t *thread) send(updates ...sdk.SessionUpdate) {
	t.mu.Lock()
	defer t.mu.Unlock()
	select {
	case <-t.announced:
		for _, update := range updates {
			t.write(update)
		}
	default:
		t.held = append(t.held, updates...)
	}
}

func (t *thread) write(update sdk.SessionUpdate) {
	// An output that fails ends the server, which reports that.
	_ = t.server.conn.SessionUpdate(context.Background(), sdk.SessionNotification{SessionId: t.id, Update: update})
}
