package tools

import (
	"context"
	"sync"

	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/toolkit/mask"
)

func (o Options) masker() mask.Masker {
	if o.Secrets == nil {
		return mask.Masker{}
	}
	return mask.New(o.Secrets())
}

// maskingShell masks a command's output before it is cut or saved, since half of a value would not be recognized.
type maskingShell struct {
	Shell
	masker func() mask.Masker
}

func (m maskingShell) Exec(ctx context.Context, command Command) (int, error) {
	output := &maskedOutput{Supervisor: command.Output.(proc.Supervisor), masked: m.masker().Writer(command.Output)}
	defer output.flush()
	command.Output = output
	return m.Shell.Exec(ctx, command)
}

// maskedOutput stands in for the writer that package jobs gives every command.
// It must still be a supervisor, or the command would lose `tau jobs` and its log.
// The lock is for background processes, which go on writing during the flush.
type maskedOutput struct {
	proc.Supervisor
	mu     sync.Mutex
	masked *mask.Writer
}

func (m *maskedOutput) Write(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.masked.Write(p)
}

func (m *maskedOutput) flush() {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = m.masked.Flush() // the writers of this package do not fail
}
