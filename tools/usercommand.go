package tools

import (
	"context"
	"io"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/proc"
)

// RunCommand runs a command that the user typed, and returns its record for the
// conversation. onOutput, if set, gets the output as it comes: whole characters,
// without escape sequences or other controls than tab and newline.
//
// If ctx ends, the command is killed and the record is marked as cancelled.
// The error is for a command that could not be run.
func (s *Set) RunCommand(ctx context.Context, command string, onOutput func(text string)) (*ai.BashMessage, error) {
	output := &userOutput{output: s.newOutput(true)}
	if onOutput != nil {
		output.live = transform.NewWriter(&proc.PlainWriter{Emit: onOutput}, unicode.UTF8.NewDecoder())
	}
	request := s.request(command, nil)
	request.Output, request.ByUser = output, true
	ran := s.run(ctx, request)
	if ran.Err != nil && ctx.Err() == nil {
		return nil, ran.Err
	}
	if ran.Note != "" && onOutput != nil {
		onOutput(strings.TrimPrefix(paragraphs(ran.Tail.Text, ran.Note), ran.Tail.Text))
	}
	message := &ai.BashMessage{
		Command: command, Output: paragraphs(ran.Tail.Text, ran.Note), Cancelled: ran.Err != nil, Truncated: ran.Tail.Truncated,
		FullOutputPath: ran.Tail.Path, FullOutputError: ran.Tail.PathError, Timestamp: time.Now().UnixMilli(),
	}
	if ran.Err == nil {
		message.ExitCode = &ran.Code
	}
	return message, nil
}

// userOutput collects the output of a user's command, and shows it as it comes.
type userOutput struct {
	output *proc.Output
	live   io.WriteCloser // nil if nobody listens
}

func (u *userOutput) Write(p []byte) (int, error) {
	if u.live != nil {
		_, _ = u.live.Write(p) // never fails
	}
	return u.output.Write(p)
}

func (u *userOutput) Finish() proc.Tail {
	if u.live != nil {
		u.live.Close()
	}
	u.output.Close()
	return u.output.Tail()
}
