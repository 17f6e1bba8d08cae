package rpc

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/workspace/config"
)

// This file has the commands that choose the model and change settings.

func (s *server) setModel(ctx context.Context, c *request) (any, error) {
	model := s.session.Workspace().Catalog.Find(c.Provider, c.ModelID)
	if model == nil {
		return nil, fmt.Errorf("Model not found: %s/%s", c.Provider, c.ModelID) //nolint:staticcheck // clients match Pi's text
	}
	return model, s.session.SetModel(ctx, model)
}

func (s *server) cycleModel(ctx context.Context, _ *request) (any, error) {
	if !s.session.CycleModel(ctx, 1) {
		return null(), nil
	}
	return object{"model": s.session.Model(), "thinkingLevel": s.session.Thinking(), "isScoped": len(s.session.Scope()) > 0}, nil
}

func (s *server) models(context.Context, *request) (any, error) {
	return object{"models": s.session.Models()}, nil
}

func (s *server) setThinking(ctx context.Context, c *request) (any, error) {
	_, err := s.do(ctx, "thinking", string(c.Level))
	return nil, err
}

func (s *server) cycleThinking(ctx context.Context, _ *request) (any, error) {
	if !s.session.CycleThinking(ctx) {
		return null(), nil
	}
	return object{"level": s.session.Thinking()}, nil
}

func (s *server) thinkingLevels(context.Context, *request) (any, error) {
	if model := s.session.Model(); model != nil {
		return object{"levels": model.ThinkingLevels()}, nil
	}
	return object{"levels": []ai.ThinkingLevel{ai.ThinkingOff}}, nil
}

func setQueueMode(key string) handler {
	return func(s *server, _ context.Context, c *request) (any, error) {
		if choices := config.Choices(key); !slices.Contains(choices, c.Mode) {
			return nil, fmt.Errorf("mode must be one of %q", choices)
		}
		return nil, s.set(key, c.Mode)
	}
}

func setSwitch(key string) handler {
	return func(s *server, _ context.Context, c *request) (any, error) {
		if c.Enabled == nil {
			return nil, errors.New("enabled must be true or false")
		}
		return nil, s.set(key, *c.Enabled)
	}
}

// set saves a setting as the user's. In this process it holds whatever the project says, and even if it cannot be saved.
func (s *server) set(key string, value any) error {
	settings := s.session.Workspace().Settings
	if err := settings.Set(config.User, key, value); err != nil {
		s.session.Warn(fmt.Sprintf("%s was not saved: %v", key, err))
	}
	return settings.Set(config.Run, key, value)
}
