package tools

import (
	"context"
	"io"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/encoding/unicode"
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
	plain := newPlainWriter(func(text string) {
		_, _ = io.WriteString(output, text) // never fails
		if onOutput != nil {
			onOutput(text)
		}
	})
	valid := transform.NewWriter(plain, unicode.UTF8.NewDecoder())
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

// A plainWriter passes on the text in terminal output. Its parser keeps state,
// because a write may end inside an escape sequence.
type plainWriter struct {
	parser *ansi.Parser
	text   []byte
	emit   func(string)
}

func newPlainWriter(emit func(string)) *plainWriter {
	w := &plainWriter{parser: ansi.NewParser(), emit: emit}
	w.parser.SetHandler(ansi.Handler{
		Print: func(r rune) { w.text = utf8.AppendRune(w.text, r) },
		Execute: func(control byte) {
			if control == '\n' || control == '\t' {
				w.text = append(w.text, control)
			}
		},
	})
	return w
}

func (w *plainWriter) Write(p []byte) (int, error) {
	w.text = w.text[:0]
	for _, b := range p {
		w.parser.Advance(b)
	}
	if len(w.text) > 0 {
		w.emit(string(w.text))
	}
	return len(p), nil
}
