package debuglog

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/workspace"
)

// Wanted reports whether TAU_DEBUG asks for a [Follower].
func Wanted() bool {
	return slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(os.Getenv("TAU_DEBUG")))
}

// A Follower is an extension that logs one session's events as they happen.
type Follower struct {
	WorkspaceOf func(*harness.Session) *workspace.Workspace

	log *log // nil until the first load, and if the file cannot be opened
}

// Load implements [harness.Extension]. A log that cannot be written costs a warning, and not the session.
func (f *Follower) Load(_ context.Context, api *harness.API) error {
	s := api.Session()
	if f.log == nil {
		var err error
		if f.log, err = open(s, func() *workspace.Workspace { return f.WorkspaceOf(s) }); err != nil {
			s.Warn("Cannot write the debug log: " + err.Error())
			return nil
		}
		s.Warn("The debug log is " + f.log.file.Name() + ".")
		s.Subscribe(f.log.event)
	}
	harness.On(api, func(_ context.Context, response *hook.ProviderResponse) error {
		header := response.Headers
		f.log.Info("response", "status", response.Status, "requestId", cmp.Or(header["request-id"], header["x-request-id"]), "retryAfter", header["retry-after"])
		return nil
	})
	return nil
}

// Close closes the file.
func (f *Follower) Close() error {
	if f.log == nil {
		return nil
	}
	return f.log.file.Close()
}

func (l *log) event(event harness.Event) {
	switch e := event.(type) {
	case *agent.MessageStart, *agent.MessageUpdate, *agent.ToolUpdate, harness.Display: // too many, and they tell little
	case *harness.Ready:
		l.setUp()
	case *harness.ModelChange:
		l.model(e.Model)
	case *agent.MessageEnd:
		l.Info(e.Type(), outline(e.Message)...)
	case *agent.ToolStart:
		l.Info(e.Type(), "tool", e.ToolName, "call", e.ToolCallID, "argumentBytes", len(e.Args))
	case *agent.ToolEnd:
		l.Info(e.Type(), "tool", e.ToolName, "call", e.ToolCallID, "failed", e.IsError, "ms", int(e.DurationMs))
	case *harness.RetryStart:
		l.Warn(e.Type(), "attempt", e.Attempt, "delayMs", e.DelayMs, "error", e.ErrorMessage)
	case *harness.CompactionEnd:
		l.Info(e.Type(), "reason", string(e.Reason), "aborted", e.Aborted, "error", e.ErrorMessage)
	case *harness.Warning:
		l.Warn(e.Type(), "text", e.Message)
	case *harness.ExtensionError:
		l.Error(e.Type(), "path", e.Path, "during", e.Event, "error", e.Error)
	default:
		l.Info(event.Type())
	}
}
