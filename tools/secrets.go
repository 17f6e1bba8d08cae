package tools

import (
	"context"

	"github.com/tau/tau/internal/mask"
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
	output := m.masker().Writer(command.Output)
	defer func() { _ = output.Flush() }() // the writers of this package do not fail
	command.Output = output
	return m.Shell.Exec(ctx, command)
}
