package acp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/session"
)

// An opening is what the four requests that open a session have in common.
type opening struct {
	cwd     string
	servers []sdk.McpServer
	// store returns the stored session to continue in a folder. It is nil for a new session.
	store  func(folder) (*session.Session, error)
	replay bool
}

// opened is what their responses have in common.
type opened struct {
	id      sdk.SessionId
	options []sdk.SessionConfigOption
	modes   *sdk.SessionModeState
}

// NewSession starts a session whose file is made with its first message.
func (s *server) NewSession(ctx context.Context, r sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	o, err := s.open(ctx, opening{cwd: r.Cwd, servers: r.McpServers})
	return sdk.NewSessionResponse{SessionId: o.id, ConfigOptions: o.options, Modes: o.modes}, failure(err)
}

// LoadSession continues a stored session, and sends its history.
func (s *server) LoadSession(ctx context.Context, r sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	o, err := s.open(ctx, opening{cwd: r.Cwd, servers: r.McpServers, store: s.continuing(r.SessionId), replay: true})
	return sdk.LoadSessionResponse{ConfigOptions: o.options, Modes: o.modes}, failure(err)
}

// ResumeSession continues a stored session whose history the editor has.
func (s *server) ResumeSession(ctx context.Context, r sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	o, err := s.open(ctx, opening{cwd: r.Cwd, servers: r.McpServers, store: s.continuing(r.SessionId)})
	return sdk.ResumeSessionResponse{ConfigOptions: o.options, Modes: o.modes}, failure(err)
}

// UnstableForkSession continues a copy. The protocol has this request only as a draft.
func (s *server) UnstableForkSession(ctx context.Context, r sdk.UnstableForkSessionRequest) (sdk.UnstableForkSessionResponse, error) {
	o, err := s.open(ctx, opening{cwd: r.Cwd, servers: r.McpServers, store: s.copying(r.SessionId)})
	return sdk.UnstableForkSessionResponse{SessionId: o.id, ConfigOptions: o.options, Modes: o.modes}, failure(err)
}

// CloseSession stops what a session is doing, and lets go of its file.
func (s *server) CloseSession(_ context.Context, r sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	t, err := s.thread(r.SessionId)
	if err == nil {
		err = s.drop(t)
	}
	return sdk.CloseSessionResponse{}, failure(err)
}

// DeleteSession is not offered. The terminal's list of sessions can delete one.
func (*server) DeleteSession(context.Context, sdk.DeleteSessionRequest) (sdk.DeleteSessionResponse, error) {
	return sdk.DeleteSessionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionDelete)
}

// open builds a session and starts it. A start that has a question for the user
// goes on after the response, because an editor can show none before it has that.
func (s *server) open(ctx context.Context, o opening) (opened, error) {
	t, err := s.build(o)
	if err != nil {
		return opened{}, err
	}
	if err := s.keep(t); err != nil {
		return opened{}, errors.Join(err, t.close())
	}
	if o.replay {
		t.replay(t.session.Store().Branch())
	}
	if err := t.start(ctx); err != nil {
		return opened{}, errors.Join(err, s.drop(t))
	}
	context.AfterFunc(ctx, t.announce) // The SDK ends a request's context when it has sent the response.
	return opened{t.id, t.configOptions(), t.modes()}, nil
}

func (s *server) build(o opening) (_ *thread, err error) {
	t := newThread(s)
	if t.folder, err = newFolder(o.cwd); err != nil {
		return nil, err
	}
	options := s.Session
	options.Dir = t.folder.real
	options.MCPServers = slices.Concat(options.MCPServers, mcpServers(o.servers))
	options.Extensions = append(slices.Clip(options.Extensions), harness.ExtensionFunc(t.useEditorFiles))
	if o.store != nil {
		if options.Store, err = o.store(t.folder); err != nil {
			return nil, err
		}
	}
	if t.session, err = app.New(options); err != nil {
		if options.Store != nil {
			err = errors.Join(err, options.Store.Close())
		}
		return nil, err
	}
	t.id = sdk.SessionId(t.session.Store().Header().ID)
	return t, nil
}

func (s *server) keep(t *thread) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.threads == nil:
		return harness.ErrClosed
	case s.threads[t.id] != nil:
		return fmt.Errorf("the session %s is being opened already", t.id)
	}
	s.threads[t.id] = t
	return nil
}

// drop closes a thread. It stays among the server's until then, so that the server does not exit first.
func (s *server) drop(t *thread) error {
	err := t.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.threads[t.id] == t {
		delete(s.threads, t.id)
	}
	return err
}

func (s *server) thread(id sdk.SessionId) (*thread, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.threads[id]; t != nil {
		return t, nil
	}
	return nil, sdk.NewRequestError(codeNotFound, fmt.Sprintf("the session %q is not open", id), nil)
}
