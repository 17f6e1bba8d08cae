// Tau is a coding agent for the terminal. Run `tau --help` for its commands and options.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/toolkit/jobs"
)

func main() {
	jobs.OfferProgram()
	ctx, stop := untilSignal()
	ctx = untilParentEnds(ctx)
	var err error
	if self, err = sessionproc.Adopt(ctx); err != nil {
		os.Exit(1) // The process that started this one reports it.
	}
	err = dispatch(ctx, os.Args[1:])
	stop()
	if cause := context.Cause(ctx); errors.As(cause, new(exitCode)) {
		err = cause
	}
	var code exitCode
	if err != nil && !errors.As(err, &code) {
		code = 1
		headless.Warn(os.Stderr, err.Error())
	}
	if self != nil {
		self.Exit(int(code), err)
	}
	if code != 0 {
		os.Exit(int(code))
	}
}

// exitCode is an error that has been explained already, and only sets the exit status.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// untilSignal returns a context that the first signal to stop ends, with the
// status that a shell would give as its cause. A second signal exits at once.
func untilSignal() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	// Asking for SIGPIPE turns a closed stdout into an error, so that running commands are stopped in order.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		status := func() exitCode {
			received := <-signals
			for (received == os.Interrupt || received == syscall.SIGQUIT) && terminalLoan.isOut() {
				received = <-signals
			}
			return exitCode(128 + received.(syscall.Signal))
		}
		first := status()
		cancel(first)
		time.AfterFunc(closeTime+time.Second, func() { crash.Exit(int(first)) }) // a write to a full pipe never returns
		crash.Exit(int(status()))
	}()
	return ctx, func() { cancel(nil) }
}
