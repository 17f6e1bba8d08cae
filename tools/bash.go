package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/jsonx"
	"github.com/tau/tau/internal/proc"
)

const (
	updateInterval = 100 * time.Millisecond
	// maxTimeout, in seconds, keeps a time.Duration from overflowing.
	maxTimeout = 1e9
)

var errTimeout = errors.New("timed out")

type bashArgs struct {
	Command string  `json:"command"`
	Timeout float64 `json:"timeout"`
}

// Bash returns the tool that runs a shell command.
func (s *Set) Bash() agent.Tool { return newTool("bash", s.bash) }

func (s *Set) bash(ctx context.Context, args bashArgs, call agent.Call) (agent.Result, error) {
	if args.Timeout < 0 {
		return agent.Result{}, errors.New("timeout must be a positive number of seconds")
	}
	if args.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(min(args.Timeout, maxTimeout)*float64(time.Second)), errTimeout)
		defer cancel()
	}
	output := &liveOutput{output: s.newOutput(), update: call.Update}
	command := s.command(args.Command, output)
	if s.opts.Env != nil {
		command.Env = s.opts.Env()
	}
	if call.Update != nil {
		call.Update(agent.Result{Content: ai.Contents{}}) // as in Pi, displays learn that the command has begun
	}
	started := time.Now()
	code, err := s.opts.Shell.Exec(ctx, command)
	tail := output.finish()

	var status string
	switch {
	case err == nil && code != 0:
		status = fmt.Sprintf("Command exited with code %d", code)
	case err != nil && errors.Is(context.Cause(ctx), errTimeout):
		status = fmt.Sprintf("Command timed out after %g seconds", args.Timeout)
	case err != nil && ctx.Err() != nil:
		status = "Command aborted"
	case err != nil:
		status = "Command failed: " + err.Error()
	}
	result := tailDetails(tail).result(cmp.Or(paragraphs(tail.Text, cutNote(tail), status), "(no output)"))
	result.IsError = status != ""
	if err == nil {
		seconds := math.Round(time.Since(started).Seconds()*10) / 10
		result.StructuredContent = jsonx.Must(outcomeOf(tail, code, seconds))
	}
	return result, nil
}

func (s *Set) command(script string, output io.Writer) Command {
	if s.opts.CommandPrefix != "" {
		script = s.opts.CommandPrefix + "\n" + script
	}
	return Command{Script: script, Dir: s.opts.Dir, Output: output}
}

func (s *Set) newOutput() *proc.Output {
	return &proc.Output{MaxLines: maxLines, MaxBytes: maxBytes, SpillDir: s.opts.OutputDir}
}

// paragraphs joins the texts that are not empty, with a blank line between them.
func paragraphs(texts ...string) (joined string) {
	for _, text := range texts {
		if joined != "" && text != "" {
			joined = strings.TrimSuffix(joined, "\n") + "\n\n"
		}
		joined += text
	}
	return joined
}

func tailDetails(tail proc.Tail) details {
	if !tail.Truncated {
		return details{}
	}
	cut := newTruncation(tail.Text, tail.Lines, tail.TotalLines, tail.TotalBytes)
	cut.LastLinePartial = tail.Partial
	return details{Truncation: cut, FullOutputPath: tail.Path, FullOutputError: tail.PathError}
}

// cutNote tells the model what it was not shown, and where that is.
func cutNote(tail proc.Tail) string {
	if !tail.Truncated {
		return ""
	}
	shown := fmt.Sprintf("The last %d of %d lines", tail.Lines, tail.TotalLines)
	if tail.Partial {
		shown = fmt.Sprintf("The last %dKB of %d bytes", maxBytes>>10, tail.TotalBytes)
	}
	switch {
	case tail.Path == "":
		return fmt.Sprintf("[%s. The rest could not be saved: %s]", shown, tail.PathError)
	case tail.PathError != "":
		return fmt.Sprintf("[%s. The start is in %s (%s)]", shown, tail.Path, tail.PathError)
	}
	return fmt.Sprintf("[%s. Full output: %s]", shown, tail.Path)
}

// liveOutput collects output, and reports it at once and then at most every updateInterval.
type liveOutput struct {
	mu      sync.Mutex
	output  *proc.Output
	update  func(agent.Result) // nil if nobody listens
	pause   *time.Timer        // set while it is too early for another update
	pending bool               // something arrived during the pause
}

func (l *liveOutput) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n, err := l.output.Write(p)
	if l.pending = true; l.pause == nil {
		l.report()
	}
	return n, err
}

func (l *liveOutput) report() {
	if l.pause = nil; !l.pending || l.update == nil {
		return
	}
	tail := l.output.Tail()
	l.update(tailDetails(tail).result(tail.Text))
	l.pending = false
	l.pause = time.AfterFunc(updateInterval, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.report()
	})
}

func (l *liveOutput) finish() proc.Tail {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.update = nil
	l.output.Close()
	return l.output.Tail()
}
