package command

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/export"
	"github.com/tau/tau/internal/interactive/look"
)

func (e *Env) newSession(ctx context.Context, _ string) error {
	err := e.Session.NewSession(ctx, "", nil)
	if err == nil {
		e.say("New session started.")
	}
	return err
}

func (e *Env) name(ctx context.Context, name string) error {
	if name != "" {
		e.Session.SetName(ctx, name)
	}
	if name = e.Session.Store().Name(); name == "" {
		e.say("The session has no name. Give it one with /name and the name.")
	} else {
		e.say("Session name: %s", name)
	}
	return nil
}

func (e *Env) compact(ctx context.Context, focus string) error {
	_, err := e.Session.Compact(ctx, focus)
	if errors.Is(err, harness.ErrNoModel) {
		return err
	}
	return nil // events tell how a compaction that began has ended
}

func (e *Env) copyAnswer(context.Context, string) error {
	for _, message := range slices.Backward(e.Session.Store().Context().Messages) {
		if reply, ok := message.(*ai.AssistantMessage); ok && strings.TrimSpace(reply.Content.Text()) != "" {
			e.post(func() { e.Copy(strings.TrimSpace(reply.Content.Text())) })
			return nil
		}
	}
	return errors.New("there is no answer to copy yet")
}

func (e *Env) export(_ context.Context, argument string) error {
	store, path := e.Session.Store(), e.path(argument)
	if argument == "" {
		path = e.path(export.FileName(store, ".html"))
	}
	write := export.HTMLFile
	if strings.EqualFold(filepath.Ext(path), ".jsonl") {
		write = export.JSONLFile
	}
	written, err := write(store, path)
	if err != nil {
		return fmt.Errorf("the session was not exported: %w", err)
	}
	e.say("Session exported to %s", look.HomePath(written))
	return nil
}

// path resolves an argument, which a terminal may have put in quotes when the file was dropped on it.
func (e *Env) path(argument string) string {
	if last := len(argument) - 1; last > 0 && argument[0] == argument[last] && strings.ContainsAny(argument[:1], `"'`) {
		argument = argument[1:last]
	}
	return backstage.Workspace(e.Session).Path(argument)
}
