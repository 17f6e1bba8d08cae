package rpc

import (
	"context"
	"fmt"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/app/command"
)

// This file has the commands that only read.

// withOptional adds the members that are not zero.
func (o object) withOptional(members map[string]string) object {
	for name, value := range members {
		if value != "" {
			o[name] = value
		}
	}
	return o
}

func (s *server) state(context.Context, *request) (any, error) {
	store, settings, queued := s.session.Store(), s.session.Workspace().Settings.Get(), s.session.Queued()
	state := object{
		"thinkingLevel":         s.session.Thinking(),
		"isStreaming":           s.session.Running(),
		"isCompacting":          s.session.Compacting(),
		"steeringMode":          settings.SteeringMode,
		"followUpMode":          settings.FollowUpMode,
		"sessionId":             store.Header().ID,
		"autoCompactionEnabled": settings.Compaction.Enabled,
		"messageCount":          len(store.Context().Messages),
		"pendingMessageCount":   len(queued.Steering) + len(queued.FollowUp),
	}
	if model := s.session.Model(); model != nil {
		state["model"] = model
	}
	return state.withOptional(map[string]string{"sessionFile": store.Path(), "sessionName": store.Name()}), nil
}

func (s *server) messages(context.Context, *request) (any, error) {
	return object{"messages": s.session.Store().Context().Messages}, nil
}

func (s *server) stats(context.Context, *request) (any, error) {
	store := s.session.Store()
	stats := store.Stats()
	u := stats.Usage
	data := object{
		"sessionId":         store.Header().ID,
		"userMessages":      stats.UserMessages,
		"assistantMessages": stats.AssistantMessages,
		"toolCalls":         stats.ToolCalls,
		"toolResults":       stats.ToolResults,
		"totalMessages":     stats.Messages,
		"cost":              u.Cost.Total,
		"tokens": object{
			"input": u.Input, "output": u.Output, "cacheRead": u.CacheRead, "cacheWrite": u.CacheWrite,
			"total": u.Input + u.Output + u.CacheRead + u.CacheWrite,
		},
	}
	if u.Cost.Unknown {
		data["costUnknown"] = true
	}
	if usage := s.session.ContextUsage(); usage.Window > 0 {
		data["contextUsage"] = usage
	}
	return data.withOptional(map[string]string{"sessionFile": store.Path()}), nil
}

func (s *server) forkMessages(context.Context, *request) (any, error) {
	var messages []object
	for _, entry := range s.session.Store().Entries() {
		if entry.Role() != "user" {
			continue
		}
		if user, ok := entry.Message().(*ai.UserMessage); ok && user.Content.Text() != "" {
			messages = append(messages, object{"entryId": entry.ID(), "text": user.Content.Text()})
		}
	}
	return object{"messages": messages}, nil
}

func (s *server) entries(_ context.Context, c *request) (any, error) {
	store := s.session.Store()
	entries := store.Entries()
	if c.Since != nil {
		at := slices.Index(entries, store.Entry(*c.Since))
		if at < 0 {
			return nil, fmt.Errorf("Entry not found: %s", *c.Since) //nolint:staticcheck // clients match Pi's text
		}
		entries = entries[at+1:]
	}
	return object{"entries": entries, "leafId": hook.NullableID(store.Leaf().ID())}, nil
}

func (s *server) lastText(context.Context, *request) (any, error) {
	if text, ok := command.LastAnswer(s.session); ok {
		return object{"text": text}, nil
	}
	return object{"text": nil}, nil
}

func (s *server) commands(context.Context, *request) (any, error) {
	var commands []object
	for _, added := range s.session.Commands() {
		entry := object{"name": added.Name, "source": added.Kind, "sourceInfo": added.Source}
		commands = append(commands, entry.withOptional(map[string]string{"description": added.Description}))
	}
	return object{"commands": commands}, nil
}
