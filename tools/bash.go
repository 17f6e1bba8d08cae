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
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/toolkit/jobs"
)

const (
	updateInterval = 100 * time.Millisecond
	// maxTimeout, in seconds, keeps a time.Duration from overflowing.
	maxTimeout = 1e9
)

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
	var env []string
	if s.opts.Env != nil {
		env = s.opts.Env()
	}
	request := s.request(args.Command, env)
	request.Timeout = time.Duration(math.Ceil(min(args.Timeout, maxTimeout) * float64(time.Second)))
	request.Yields = s.opts.Jobs != nil && s.opts.Jobs.IsModelCall(call.ID)
	// A program in a session gets every byte, since it may parse them. Outside one, the caller is taken to be a model.
	request.Output = &liveOutput{output: s.newOutput(request.Yields || s.opts.Jobs == nil), update: call.Update}
	if call.Update != nil {
		call.Update(agent.Result{Content: ai.Contents{}}) // as in Pi, displays learn that the command has begun
	}
	started := time.Now()
	ran := s.run(ctx, request)

	var status string
	switch {
	case ran.Err == nil && ran.Code != 0:
		status = fmt.Sprintf("Command exited with code %d", ran.Code)
	case errors.Is(ran.Err, jobs.ErrTimeout):
		status = fmt.Sprintf("Command timed out after %g seconds", args.Timeout)
	case ran.Err != nil && ctx.Err() != nil:
		status = "Command aborted"
	case ran.Err != nil:
		status = "Command failed: " + ran.Err.Error()
	}
	result := tailDetails(ran.Tail).result(cmp.Or(paragraphs(ran.Tail.Text, cutNote(ran.Tail), ran.Note, status), "(no output)"))
	result.IsError, result.Unfinished = status != "", ran.Yielded
	if ran.Err == nil && !ran.Yielded {
		seconds := math.Round(time.Since(started).Seconds()*10) / 10
		result.StructuredContent = jsonx.Must(outcomeOf(ran.Tail, ran.Code, seconds))
	}
	return result, nil
}

// request describes a command of the model's or the user's, all but its Output.
func (s *Set) request(script string, env []string) jobs.Request {
	command := Command{Script: script, Dir: s.opts.Dir, Env: append(proc.NoEditors(), env...)}
	if s.opts.CommandPrefix != "" {
		command.Script = s.opts.CommandPrefix + "\n" + script
	}
	return jobs.Request{Script: script, LogDir: s.opts.OutputDir, Exec: func(ctx context.Context, output io.Writer) (int, error) {
		command.Output = output
		return s.opts.Shell.Exec(ctx, command)
	}}
}

func (s *Set) run(ctx context.Context, request jobs.Request) jobs.Result {
	if s.opts.Jobs == nil {
		return jobs.RunAlone(ctx, request)
	}
	return s.opts.Jobs.Run(ctx, request)
}

func (s *Set) newOutput(asTerminal bool) *proc.Output {
	return &proc.Output{MaxLines: maxLines, MaxBytes: maxBytes, SpillDir: s.opts.OutputDir, Terminal: asTerminal}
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

func (l *liveOutput) Finish() proc.Tail {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.update = nil
	l.output.Close()
	return l.output.Tail()
}
