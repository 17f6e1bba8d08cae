package mcpclient

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// request runs send within the server's timeout, which alive starts again. It
// repeats send only if the server has forgotten the session, and so did nothing.
func request[T any](ctx context.Context, s *Server, send func(ctx context.Context, session *sdk.ClientSession, alive func()) (T, error)) (result T, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.life, func() { cancel(errors.New("the server was stopped")) })()
	for range 2 {
		var l *link
		if l, err = s.connected(ctx); err != nil {
			break
		}
		timer := time.AfterFunc(s.timeout(), func() { cancel(s.errTimeout()) })
		result, err = send(ctx, l.session, func() { timer.Reset(s.timeout()) })
		timer.Stop()
		if errors.Is(err, errSignIn) || errors.Is(err, sdk.ErrSessionMissing) {
			s.fail(l, Disconnected, err)
		}
		if !errors.Is(err, sdk.ErrSessionMissing) {
			break
		}
	}
	if err != nil {
		err = fmt.Errorf("MCP server %s: %w", s.Entry.Name, cmp.Or(context.Cause(ctx), withoutAddress(err)))
	}
	return result, err
}

// Call calls a tool. Each report of progress goes to onProgress and starts the timeout again.
func (s *Server) Call(ctx context.Context, tool string, arguments json.RawMessage, onProgress func(string)) (*sdk.CallToolResult, error) {
	return request(ctx, s, func(ctx context.Context, session *sdk.ClientSession, alive func()) (*sdk.CallToolResult, error) {
		token := rand.Text()
		s.progress.Store(token, func(text string) { alive(); onProgress(text) })
		defer s.progress.Delete(token)
		params := &sdk.CallToolParams{Name: tool, Arguments: arguments}
		params.SetProgressToken(token)
		return session.CallTool(ctx, params)
	})
}

// Resources lists the server's resources.
func (s *Server) Resources(ctx context.Context) ([]*sdk.Resource, error) {
	return request(ctx, s, func(ctx context.Context, session *sdk.ClientSession, _ func()) ([]*sdk.Resource, error) {
		return collect(session.Resources(ctx, nil))
	})
}

// Templates lists the server's resource templates.
func (s *Server) Templates(ctx context.Context) ([]*sdk.ResourceTemplate, error) {
	return request(ctx, s, func(ctx context.Context, session *sdk.ClientSession, _ func()) ([]*sdk.ResourceTemplate, error) {
		return collect(session.ResourceTemplates(ctx, nil))
	})
}

// Read reads a resource.
func (s *Server) Read(ctx context.Context, uri string) (*sdk.ReadResourceResult, error) {
	return request(ctx, s, func(ctx context.Context, session *sdk.ClientSession, _ func()) (*sdk.ReadResourceResult, error) {
		return session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
	})
}

func collect[T any](pages iter.Seq2[*T, error]) (items []*T, err error) {
	for item, err := range pages {
		switch {
		case err != nil:
			return nil, err
		case len(items) == maxListed:
			return nil, fmt.Errorf("the server lists more than %d items", maxListed)
		case item != nil:
			items = append(items, item)
		}
	}
	return items, nil
}
