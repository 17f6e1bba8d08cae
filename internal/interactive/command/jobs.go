package command

import (
	"context"
	"errors"
	"strings"

	"github.com/tau/tau/internal/backstage"
)

func (e *Env) jobs(ctx context.Context, arguments string) error {
	ctx, end := e.busy(ctx, "Waiting for the job")
	defer end()
	args := strings.Fields(arguments)
	if len(args) > 2 && args[0] == "send" {
		_, text, _ := strings.Cut(arguments, args[1]) // with its blanks, which Python minds
		args = []string{"send", args[1], text[1:]}
	}
	var out strings.Builder
	err := backstage.Of(e.Session).Jobs().Do(ctx, args, &out)
	if out.Len() > 0 {
		e.say("%s", strings.TrimSpace(out.String()))
	}
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
