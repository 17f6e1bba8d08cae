package codemode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
)

const (
	defaultWorkers = 2
	workerWait     = time.Minute
)

// workers has a place for each engine that may exist at once in this process, since each may hold 256 MB.
var workers = sync.OnceValue(func() chan struct{} {
	count, err := strconv.Atoi(os.Getenv("PI_CODEMODE_MAX_WORKERS"))
	if err != nil || count < 1 {
		count = defaultWorkers
	}
	return make(chan struct{}, count)
})

// errDone is the cause with which a script ends well.
var errDone = errors.New("the script has ended")

// A script is one call of the tool.
//
// Its engine has a goroutine of its own, because some of JavaScript's built-in
// functions cannot be interrupted, and the call must still return when it is told to.
// So the engine may outlive run. It touches the output, the store and the calls
// only while it holds mu and the context has not ended, and run reads them after both.
type script struct {
	session *harness.Session
	options options
	ctx     context.Context
	end     context.CancelCauseFunc

	mu     sync.Mutex
	output output
	store  store
	calls  calls
}

func newScript(session *harness.Session, call agent.Call, options options) *script {
	return &script{
		session: session, options: options,
		output: output{tools: session.ToolOptions()}, store: store{session: session}, calls: calls{session: session, parent: call},
	}
}

func (s *script) run(ctx context.Context, code string) agent.Result {
	began := time.Now()
	s.ctx, s.end = context.WithCancelCause(ctx)
	if limit := s.options.timeout; limit > 0 {
		defer time.AfterFunc(limit, func() { s.end(fmt.Errorf("the script timed out after %d ms", limit.Milliseconds())) }).Stop()
	}
	select {
	case workers() <- struct{}{}:
		go func() {
			defer func() { <-workers() }()
			s.end(s.evaluate(code))
		}()
	case <-time.After(workerWait):
		s.end(errors.New("the script did not run, because others kept every worker busy for a minute"))
	case <-s.ctx.Done():
	}
	<-s.ctx.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls.running.Wait()

	failure := context.Cause(s.ctx)
	if ctx.Err() != nil {
		failure = errors.New("the script was aborted")
	} else if errors.Is(failure, errDone) {
		failure = s.store.commit(ctx)
	}
	return s.result(failure, time.Since(began))
}

func (s *script) result(failure error, took time.Duration) agent.Result {
	status, ending := "completed", ""
	if failure != nil {
		status, ending = "failed", fmt.Sprintf("Script error:\n%.4000s\n\n%s", failure, s.calls.summary())
	}
	head := fmt.Sprintf("Script %s\nWall time %.1f seconds\nOutput:\n", status, took.Seconds())
	return agent.Result{
		Content: s.output.contents(head, ending, s.options.maxOutput),
		Details: jsonx.Must(s.calls.details()), IsError: failure != nil,
	}
}
