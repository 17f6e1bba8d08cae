package main

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/tau/tau/internal/base/crash"
)

// untilParentEnds returns a context that also ends with the process that TAU_PARENT_PID names.
// A parent that is killed cannot stop its subagents, which would go on working and spending unseen.
func untilParentEnds(ctx context.Context) context.Context {
	const variable = "TAU_PARENT_PID"
	pid, err := strconv.Atoi(os.Getenv(variable))
	if err != nil {
		return ctx
	}
	os.Unsetenv(variable) // it is not meant for the programs that this one starts
	ctx, cancel := context.WithCancelCause(ctx)
	crash.Go(func() {
		awaitEnd(pid)
		cancel(exitCode(128 + syscall.SIGHUP))
	})
	return ctx
}

func awaitEnd(pid int) {
	first := os.Getppid()
	parent, err := os.FindProcess(pid)
	if err != nil {
		return
	}
	if runtime.GOOS == "windows" {
		_, _ = parent.Wait() // only there can one wait for a process that is not a child
		return
	}
	// A process that has ended takes signals until it is reaped, but its children get a new parent at once.
	for os.Getppid() == first && parent.Signal(syscall.Signal(0)) == nil {
		time.Sleep(100 * time.Millisecond)
	}
}
