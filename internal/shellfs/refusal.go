package shellfs

import (
	"context"
	"os/exec"

	"github.com/tau/tau/tools"
)

// Refuse makes every tool and command fail with err. It is for a place that
// cannot be reached: the tools must not run on this machine instead.
func Refuse(options *tools.Options, err error) {
	options.Files = New(func() (*exec.Cmd, error) { return nil, err })
	options.Shell = refusingShell{err}
}

type refusingShell struct{ err error }

func (r refusingShell) Exec(context.Context, tools.Command) (int, error) { return 0, r.err }
