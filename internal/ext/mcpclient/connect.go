package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/version"
)

const (
	// Some older servers stop answering after a request that they do not know,
	// so the stateless revision is tried only after a refusal of the handshake.
	handshakeProtocol = "2025-11-25"
	statelessProtocol = "2026-07-28"

	defaultTimeout = time.Minute
	retryDelay     = 250 * time.Millisecond
	maxMessage     = 16 << 20
	maxListed      = 10_000 // tools or resources of one server
)

// A transport is a process or an HTTP endpoint.
type transport interface {
	sdk.Transport
	// explain adds to an error what the transport knows about it.
	explain(err error) error
	stop()
}

type connection struct {
	transport transport
	session   *sdk.ClientSession
}

func (c connection) close() {
	c.transport.stop()
	_ = c.session.Close() // nothing depends on a clean goodbye
}

func (s *Server) timeout() time.Duration {
	return cmp.Or(time.Duration(min(s.Entry.Timeout, 1e6)*float64(time.Second)), defaultTimeout)
}

func (s *Server) errTimeout() error { return fmt.Errorf("no answer in %s", s.timeout()) }

func (s *Server) connect(ctx context.Context, l *link) (connection, error) {
	protocol, retries := handshakeProtocol, 2
	if s.Entry.Protocol == statelessProtocol {
		protocol = statelessProtocol
	}
	for {
		c, err := s.dial(ctx, l, protocol)
		_, refused := errors.AsType[*jsonrpc.Error](err)
		switch {
		case errors.Is(err, errTransient) && retries > 0:
			retries--
			select {
			case <-time.After(retryDelay):
			case <-ctx.Done():
			}
		case refused && protocol == handshakeProtocol && !errors.Is(err, errTransient) && !errors.Is(err, errSignIn):
			protocol = statelessProtocol
		default:
			return c, err
		}
	}
}

func (s *Server) dial(life context.Context, l *link, protocol string) (c connection, err error) {
	ctx, cancel := context.WithTimeoutCause(life, s.timeout(), s.errTimeout())
	defer cancel()
	if s.Entry.URL != "" {
		c.transport, err = s.newEndpoint(ctx)
	} else {
		c.transport, err = s.startProcess(ctx)
	}
	if err != nil {
		return connection{}, err
	}
	// Stopping the transport is what frees a handshake that waits on a mute server.
	defer context.AfterFunc(ctx, c.transport.stop)()
	c.session, err = s.client(life, l).Connect(ctx, c.transport, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		err = c.transport.explain(cmp.Or(context.Cause(ctx), err))
		c.transport.stop()
	}
	return c, err
}

func (s *Server) client(life context.Context, l *link) *sdk.Client {
	client := sdk.NewClient(&sdk.Implementation{Name: "tau", Version: version.Tau}, &sdk.ClientOptions{
		ToolListChangedHandler: func(_ context.Context, r *sdk.ToolListChangedRequest) {
			crash.Go(func() { // the SDK handles one notification at a time
				if <-l.settled; l.err == nil {
					_ = s.listTools(life, l, r.Session) // the last list stays
				}
			})
		},
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
			token, _ := r.Params.ProgressToken.(string)
			if report, running := s.progress.Load(token); running {
				report.(func(string))(describeProgress(r.Params))
			}
		},
		LoggingMessageHandler: func(_ context.Context, r *sdk.LoggingMessageRequest) { s.log(r.Params) },
	})
	root := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.options.Dir), "/")}
	client.AddRoots(&sdk.Root{URI: root.String(), Name: filepath.Base(s.options.Dir)}) //nolint:staticcheck // servers still ask
	return client
}

func describeProgress(p *sdk.ProgressNotificationParams) string {
	if p.Total > 0 {
		return strings.TrimSpace(fmt.Sprintf("%g/%g %s", p.Progress, p.Total, p.Message))
	}
	return cmp.Or(p.Message, fmt.Sprint(p.Progress))
}

// listTools publishes the server as connected, with its current tools.
func (s *Server) listTools(ctx context.Context, l *link, session *sdk.ClientSession) error {
	s.listing.Lock()
	defer s.listing.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, s.timeout(), s.errTimeout())
	defer cancel()
	hello := session.InitializeResult()
	offers := cmp.Or(hello.Capabilities, &sdk.ServerCapabilities{})
	status := Status{State: Connected, Resources: offers.Resources != nil, Instructions: hello.Instructions}
	if offers.Tools != nil {
		var err error
		if status.Tools, err = collect(session.Tools(ctx, nil)); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	s.update(l, func(current *Status) { *current = status })
	return nil
}
