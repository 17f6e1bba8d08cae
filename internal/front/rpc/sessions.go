package rpc

import (
	"context"
	"errors"
	"strings"

	"github.com/tau/tau/internal/export"
)

// This file has the commands that move between stored sessions, name them and export them.

func (s *server) newSession(ctx context.Context, c *request) (any, error) {
	return cancellable(s.do(ctx, "new", c.ParentSession))
}

func (s *server) switchSession(ctx context.Context, c *request) (any, error) {
	if c.SessionPath == "" {
		return nil, errors.New("sessionPath is missing")
	}
	return cancellable(s.do(ctx, "resume", c.SessionPath))
}

func (s *server) fork(ctx context.Context, c *request) (any, error) {
	result, err := s.do(ctx, "fork", c.EntryID)
	if err != nil {
		return cancellable(result, err)
	}
	return object{"text": result.Editor, "cancelled": false}, nil
}

func (s *server) clone(ctx context.Context, _ *request) (any, error) {
	return cancellable(s.do(ctx, "clone", ""))
}

func (s *server) setName(ctx context.Context, c *request) (any, error) {
	if strings.TrimSpace(c.Name) == "" {
		return nil, errors.New("the name cannot be empty")
	}
	_, err := s.do(ctx, "name", c.Name)
	return nil, err
}

func (s *server) exportHTML(_ context.Context, c *request) (any, error) {
	path := c.OutputPath
	if path != "" {
		path = s.session.Workspace().Path(path)
	}
	path, err := export.HTMLFile(s.session.Store(), path)
	return object{"path": path}, err
}
