package rpc

import (
	"context"
	"errors"
	"strings"

	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/export"
)

// This file has the commands that move between stored sessions, name them and export them.

func (s *server) newSession(ctx context.Context, c *command) (any, error) {
	return cancellable(s.session.NewSession(ctx, c.ParentSession, nil))
}

func (s *server) switchSession(ctx context.Context, c *command) (any, error) {
	if c.SessionPath == "" {
		return nil, errors.New("sessionPath is missing")
	}
	return cancellable(s.session.Switch(ctx, c.SessionPath))
}

func (s *server) fork(ctx context.Context, c *command) (any, error) {
	text, err := s.session.Fork(ctx, c.EntryID)
	if err != nil {
		return cancellable(err)
	}
	return object{"text": text, "cancelled": false}, nil
}

func (s *server) clone(ctx context.Context, _ *command) (any, error) {
	return cancellable(s.session.Clone(ctx, ""))
}

func (s *server) setName(ctx context.Context, c *command) (any, error) {
	if strings.TrimSpace(c.Name) == "" {
		return nil, errors.New("the name cannot be empty")
	}
	s.session.SetName(ctx, c.Name)
	return nil, nil
}

func (s *server) exportHTML(_ context.Context, c *command) (any, error) {
	path := c.OutputPath
	if path != "" {
		path = backstage.Workspace(s.session).Path(path)
	}
	path, err := export.HTMLFile(s.session.Store(), path)
	return object{"path": path}, err
}
