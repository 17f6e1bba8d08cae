// Package acp serves sessions to an editor, in version 1 of the Agent Client Protocol.
//
// The protocol's SDK decodes requests and calls a method of [server] for each, on a
// goroutine of its own. Each session that the editor has open is a [thread], which
// turns the session's events into updates and its questions into requests.
package acp

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/session"
)

// closeTime is how long a session's tools and extensions have to finish.
const closeTime = 10 * time.Second

// The codes of JSON-RPC and of the protocol.
const (
	codeParse         = -32700
	codeInvalid       = -32600
	codeInvalidParams = -32602
	codeInternal      = -32603
	codeAuthRequired  = -32000
	codeNotFound      = -32002
)

// Options are the streams of a server, and what its sessions have in common.
type Options struct {
	In          io.Reader
	Out, Errors io.Writer
	Session     app.Options
	// Started checks a session whose extensions have loaded.
	Started func(*app.Session) error
	// LoginArgs, added to the server's own command line, make it sign the user in at a terminal.
	LoginArgs []string
}

type server struct {
	Options
	life   context.Context
	client atomic.Pointer[sdk.ClientCapabilities]
	// conn is set before the first message is read.
	conn *sdk.AgentSideConnection

	mu      sync.Mutex
	threads map[sdk.SessionId]*thread // nil once the server is closing
	listed  []session.Info            // the last list, which spares the next one the files that have not changed
}

// Serve obeys an editor until its input or ctx ends, or the output fails. It then closes every session.
func Serve(ctx context.Context, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{Options: options, life: ctx, threads: map[sdk.SessionId]*thread{}}
	s.client.Store(new(sdk.ClientCapabilities))
	wire := newWire(options.Out, stop)
	screened, toSDK := io.Pipe()
	s.conn = sdk.NewAgentSideConnection(s, wire, screened)
	s.conn.SetLogger(slog.New(slog.NewTextHandler(options.Errors, &slog.HandlerOptions{Level: slog.LevelWarn})))
	go wire.screen(options.In, toSDK)

	select {
	case <-s.conn.Done():
	case <-ctx.Done():
	}
	stop()
	_ = toSDK.Close() // A pipe's Close cannot fail.
	err := s.closeAll()
	wire.awaitResponses()
	return errors.Join(err, wire.out.Err())
}

func (s *server) closeAll() error {
	s.mu.Lock()
	threads := s.threads
	s.threads = nil
	s.mu.Unlock()
	failures := make(chan error)
	for _, t := range threads {
		go func() { failures <- t.close() }()
	}
	var err error
	for range threads {
		err = errors.Join(err, <-failures)
	}
	return err
}

// Initialize answers with version 1 whatever was asked for. The protocol leaves it to the editor to give up.
func (s *server) Initialize(_ context.Context, request sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	s.client.Store(&request.ClientCapabilities)
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "tau", Title: new("Tau"), Version: version.Tau},
		AuthMethods:     []sdk.AuthMethod{s.authMethod()},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			McpCapabilities:    sdk.McpCapabilities{Http: true},
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{
				List: new(sdk.SessionListCapabilities), Resume: new(sdk.SessionResumeCapabilities),
				Fork: new(sdk.SessionForkCapabilities), Close: new(sdk.SessionCloseCapabilities),
			},
		},
	}, nil
}

// failure gives an error the code for its cause. Its text is the message, since editors show nothing else.
func failure(err error) error {
	code := codeInternal
	if coded, ok := errors.AsType[*sdk.RequestError](err); ok {
		return coded
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return err // The SDK has a code for it.
	case errors.Is(err, harness.ErrNoModel):
		code = codeAuthRequired
	case errors.Is(err, session.ErrNotFound):
		code = codeNotFound
	}
	return sdk.NewRequestError(code, err.Error(), nil)
}

func invalid(message string) error { return sdk.NewRequestError(codeInvalidParams, message, nil) }
