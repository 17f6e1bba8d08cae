package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/debuglog"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/export"
	"github.com/tau/tau/internal/tui/text"
)

func (e Env) newSession(ctx context.Context, parent string) (Result, error) {
	return say("New session started."), e.Session.NewSession(ctx, parent, nil)
}

func (e Env) name(ctx context.Context, name string) (Result, error) {
	if name != "" {
		e.Session.SetName(ctx, name)
	}
	if name = e.Session.Store().Name(); name == "" {
		return say("The session has no name. Give it one with /name and the name."), nil
	}
	return say("Session name: %s", name), nil
}

func (e Env) compact(ctx context.Context, focus string) (Result, error) {
	if e.UI != nil && e.Session.CompactAfterTurn(focus) { // A protocol's compaction aborts the run, as Pi's does.
		e.UI.Tell("info", "The context will be compacted when this turn is over, and the run goes on.")
		return Result{}, nil
	}
	ctx, end := e.busy(ctx, "Compacting the context")
	defer end()
	compaction, err := e.Session.Compact(ctx, focus)
	if e.UI != nil && !errors.Is(err, harness.ErrNoModel) {
		err = nil // The session's events show the user how a compaction that began has ended.
	}
	return Result{Compaction: compaction}, err
}

func (e Env) reload(ctx context.Context, _ string) (Result, error) {
	return say("Reloaded settings, keys, extensions, skills, templates, themes and context files."), e.Session.Reload(ctx)
}

func (e Env) debug(context.Context, string) (Result, error) {
	message, err := debuglog.Write(e.Session.Session, e.Session.Workspace())
	return Result{Message: message}, err
}

func (e Env) jobs(ctx context.Context, arguments string) (Result, error) {
	ctx, end := e.busy(ctx, "Waiting for the job")
	defer end()
	args := strings.Fields(arguments)
	if len(args) > 2 && args[0] == "send" {
		_, input, _ := strings.Cut(arguments, args[1]) // It keeps its blanks, which Python minds.
		args = []string{"send", args[1], input[1:]}
	}
	var out strings.Builder
	err := e.Session.Jobs().Do(ctx, args, &out)
	if err != nil && out.Len() > 0 {
		e.UI.Tell("info", strings.TrimSpace(out.String()))
	}
	return Result{Message: strings.TrimSpace(out.String())}, err
}

// LastAnswer returns the text of the latest reply that has any.
func LastAnswer(s *app.Session) (answer string, ok bool) {
	for _, message := range slices.Backward(s.Store().Context().Messages) {
		if reply, ok := message.(*ai.AssistantMessage); ok && strings.TrimSpace(reply.Content.Text()) != "" {
			return strings.TrimSpace(reply.Content.Text()), true
		}
	}
	return "", false
}

func (e Env) export(_ context.Context, argument string) (Result, error) {
	store := e.Session.Store()
	path, write := e.path(cmp.Or(argument, export.FileName(store, ".html"))), export.HTMLFile
	if strings.EqualFold(filepath.Ext(path), ".jsonl") {
		write = export.JSONLFile
	}
	written, err := write(store, path)
	if err != nil {
		return Result{}, fmt.Errorf("the session was not exported: %w", err)
	}
	return say("Session exported to %s", shortPath(written)), nil
}

// path resolves an argument, which a terminal may have put in quotes when the file was dropped on it.
func (e Env) path(argument string) string {
	if last := len(argument) - 1; last > 0 && argument[0] == argument[last] && strings.ContainsAny(argument[:1], `"'`) {
		argument = argument[1:last]
	}
	return e.Session.Workspace().Path(argument)
}

// shortPath writes ~ for the home folder, and keeps a path on one line.
func shortPath(path string) string { return text.OneLine(fspath.WithTilde(path)) }
