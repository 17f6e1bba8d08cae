package command

import (
	"context"

	"github.com/tau/tau/internal/debuglog"
)

func (e *Env) debug(context.Context, string) error {
	message, err := debuglog.Write(e.Session)
	if err == nil {
		e.say("%s", message)
	}
	return err
}
