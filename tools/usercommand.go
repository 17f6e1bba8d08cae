package tools

import (
	"context"
	"io"
	"strings"
	"time"
	"unicode"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tau/tau/ai"
)

// RunCommand runs a command that the user typed, and returns its record for the
// conversation. onOutput, if set, gets the output as it comes: whole characters,
// without escape sequences or other controls than tab and newline.
//
// If ctx ends, the command is killed and the record is marked as cancelled.
// The error is for a command that could not be run.
func (s *Set) RunCommand(ctx context.Context, command string, onOutput func(text string)) (*ai.BashMessage, error) {
	output := s.newOutput()
	defer output.Close()
	plain := &plainWriter{emit: func(text string) {
		_, _ = io.WriteString(output, text) // never fails
		if onOutput != nil {
			onOutput(text)
		}
	}}
	valid := transform.NewWriter(plain, encodings.UTF8.NewDecoder())
	code, err := s.opts.Shell.Exec(ctx, s.command(command, valid))
	valid.Close()
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	tail := output.Tail()
	message := &ai.BashMessage{
		Command: command, Output: tail.Text, Cancelled: err != nil, Truncated: tail.Truncated,
		FullOutputPath: tail.Path, FullOutputError: tail.PathError, Timestamp: time.Now().UnixMilli(),
	}
	if err == nil {
		message.ExitCode = &code
	}
	return message, nil
}

// A plainWriter passes on the text in terminal output, given as whole UTF-8
// characters. It keeps state, because a write may end inside an escape sequence.
type plainWriter struct {
	emit  func(string)
	state escapeState
}

func (w *plainWriter) Write(p []byte) (int, error) {
	text := strings.Map(func(r rune) rune {
		inText := w.state == outside
		if w.state = w.state.after(r); r == '\n' || inText && (r == '\t' || !unicode.IsControl(r)) {
			return r
		}
		return -1
	}, string(p))
	if text != "" {
		w.emit(text)
	}
	return len(p), nil
}

// escapeState is a place in the grammar of ECMA-48.
type escapeState int

const (
	outside    escapeState = iota
	inEscape               // after ESC
	inSequence             // after ESC [
	inString               // after ESC ] and the like, until BEL or ESC \
)

func (s escapeState) after(r rune) escapeState {
	switch {
	case r == '\x1b':
		return inEscape
	case r == '\n': // binary output must not swallow all that follows
		return outside
	case s == inEscape && r == '[':
		return inSequence
	case s == inEscape && strings.ContainsRune("]PX^_", r):
		return inString
	case s == inEscape && r < '0', s == inSequence && r < '@', s == inString && r != '\a':
		return s
	}
	return outside
}
