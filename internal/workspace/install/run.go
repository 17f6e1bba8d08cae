package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/tau/tau/internal/base/proc"
)

// run runs a program in dir. If stdout is set, it gets the standard output and the program runs unseen.
func (m *Manager) run(ctx context.Context, dir string, stdout io.Writer, argv ...string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		return fmt.Errorf("this needs %s, which is not on PATH", argv[0])
	}
	cmd.Dir, cmd.Stdout = dir, stdout
	// Under a git hook, these would point git at the user's own repository.
	cmd.Env = proc.ChangeEnv(m.Env.Apply(cmd.Environ()), []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"})
	if m.Terminal && stdout == nil {
		return m.runOnTerminal(ctx, cmd)
	}
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0")
	var output proc.LastBytes
	code, err := proc.Run(ctx, cmd, &output)
	if err == nil && code != 0 {
		err = fmt.Errorf("%s exited with code %d: %s", argv[0], code, output)
	}
	return err
}

func (m *Manager) runOnTerminal(ctx context.Context, cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, m.Progress, m.Progress
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() }) // fails if it has ended
	defer stop()
	err := cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("%s: %w", cmd.Args[0], err)
	}
	return nil
}
