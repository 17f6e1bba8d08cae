// Package debuglog writes a diagnostic log that a user can attach to a bug report.
//
// The log tells how Tau is set up and what happened when. It leaves out the text
// of messages and the arguments and results of tools, and every other text
// passes through the workspace's redaction.
package debuglog

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/session"
)

const (
	// maxBytes is the size beyond which the log starts afresh when it is next opened.
	maxBytes = 5 << 20
	// maxEntries is how many of a session's last entries [Write] describes.
	maxEntries = 200
)

// A log is the open file of one session. Sessions and processes share the file,
// since each record is one appending write and names its process.
type log struct {
	*slog.Logger
	file    *os.File
	session *harness.Session
	space   func() *workspace.Workspace // the session may move to another
}

func open(s *harness.Session, space func() *workspace.Workspace) (*log, error) {
	dir := space().AgentDir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path, flags := filepath.Join(dir, "tau-debug.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	redact := func(_ []string, attr slog.Attr) slog.Attr {
		if attr.Value.Kind() == slog.KindString {
			attr.Value = slog.StringValue(space().Redact(attr.Value.String()))
		}
		return attr
	}
	handler := slog.NewTextHandler(file, &slog.HandlerOptions{ReplaceAttr: redact})
	return &log{Logger: slog.New(handler).With("pid", os.Getpid()), file: file, session: s, space: space}, nil
}

// Write logs the set-up and the outline of the conversation so far. It returns what to tell the user.
func Write(s *harness.Session, space *workspace.Workspace) (string, error) {
	l, err := open(s, func() *workspace.Workspace { return space })
	if err != nil {
		return "", err
	}
	l.setUp()
	branch := s.Store().Branch()
	for _, entry := range branch[max(0, len(branch)-maxEntries):] {
		l.entry(entry)
	}
	return "Wrote " + l.file.Name() + ". It holds no keys and no text of the conversation.", l.file.Close()
}

func (l *log) setUp() {
	s, space := l.session, l.space()
	l.Info("program", "tau", version.Tau, "pi", version.Pi, "go", runtime.Version(), "system", runtime.GOOS+"/"+runtime.GOARCH, "mode", s.Frontend().Mode)
	l.Info("terminal", "term", os.Getenv("TERM"), "program", os.Getenv("TERM_PROGRAM"), "tmux", os.Getenv("TMUX") != "", "ssh", os.Getenv("SSH_CONNECTION") != "")
	l.Info("session", "id", s.Store().Header().ID, "dir", s.Dir(), "trusted", space.Settings.Trusted(), "tools", strings.Join(s.ActiveTools(), ","))
	l.model(s.Model())
	for _, provider := range space.Catalog.Providers() {
		if status := space.Auth.Status(provider.ID); status.Origin != "" {
			l.Info("credentials", "provider", provider.ID, "from", status.Label, "account", status.OAuth, "ready", status.Ready, "problem", status.Problem)
		}
	}
	for _, extension := range space.Resources().Extensions {
		l.Info("extension", "path", extension.Path)
	}
	for _, problem := range space.Problems() {
		l.Warn("problem", "text", problem)
	}
}

func (l *log) model(m *ai.Model) {
	if m == nil {
		l.Warn("no model")
		return
	}
	l.Info("model", "name", m.Ref(), "api", m.API, "url", m.BaseURL, "context", m.ContextWindow, "guessed", m.Guessed.Any(), "thinking", string(l.session.Thinking()))
}

func (l *log) entry(entry *session.Entry) {
	l.Info("entry", slices.Concat([]any{"at", entry.Time(), "type", string(entry.Type())}, outline(entry.Message()))...)
}

// outline returns the attributes that describe a message without quoting it. A nil message has none.
func outline(message ai.Message) []any {
	switch m := message.(type) {
	case nil:
		return nil
	case *ai.AssistantMessage:
		return []any{
			"role", m.Role(), "model", m.Provider + "/" + m.Model, "blocks", len(m.Content), "stop", string(m.StopReason), "rawStop", m.RawStopReason,
			"in", m.Usage.Input, "cached", m.Usage.CacheRead, "out", m.Usage.Output, "ms", int(m.DurationMs), "error", m.ErrorMessage,
		}
	case *ai.ToolResultMessage:
		return []any{"role", m.Role(), "tool", m.ToolName, "failed", m.IsError}
	}
	return []any{"role", message.Role()}
}
