package rpc

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/toolkit/picture"
)

// This file has the commands that start and stop work.

func (s *server) prompt(ctx context.Context, c *request) (any, error) {
	accepted := func() { c.respond(object{"disposition": harness.Started}, nil) }
	return s.submit(ctx, c, harness.Input{Delivery: c.StreamingBehavior, Accepted: accepted})
}

func (s *server) steer(ctx context.Context, c *request) (any, error) {
	return s.submit(ctx, c, harness.Input{Delivery: harness.Steer, Hold: true})
}

func (s *server) followUp(ctx context.Context, c *request) (any, error) {
	return s.submit(ctx, c, harness.Input{Delivery: harness.FollowUp, Hold: true})
}

func (s *server) submit(ctx context.Context, c *request, input harness.Input) (any, error) {
	input.Text, input.Source = c.Message, "rpc"
	for _, image := range c.Images {
		s.attach(&input, image)
	}
	disposition, err := s.session.Submit(s.inputs.join(ctx), input)
	return object{"disposition": disposition}, err
}

// attach adds an image within the model's limits. One that a provider would refuse becomes a note.
func (s *server) attach(input *harness.Input, image ai.Image) {
	var note string
	data, err := decodeImage(image.Data)
	if err == nil {
		image, note, err = picture.Prepare(data, picture.Limits(s.session.ToolOptions().Images()))
	}
	if err == nil {
		input.Images = append(input.Images, image)
	} else {
		note = fmt.Sprintf("(An image was left out: %v.)", err)
		s.session.Warn(note)
	}
	if note != "" {
		input.Text += "\n\n" + note
	}
}

// decodeImage reads base64 with or without its padding, and the data URL that a browser makes of a file.
func decodeImage(data string) ([]byte, error) {
	if _, rest, isURL := strings.Cut(data, ";base64,"); isURL {
		data = rest
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "=\r\n"))
}

func (s *server) abort(ctx context.Context, _ *request) (any, error) {
	s.inputs.cancelAll()
	s.session.Abort()
	return nil, s.session.Wait(ctx)
}

func (s *server) abortRetry(context.Context, *request) (any, error) {
	s.session.AbortRetry()
	return nil, nil
}

func (s *server) clearQueue(context.Context, *request) (any, error) {
	return s.session.ClearQueue(), nil
}

func (s *server) compact(ctx context.Context, c *request) (any, error) {
	result, err := s.do(ctx, "compact", c.CustomInstructions)
	return result.Compaction, err
}

func (s *server) bash(ctx context.Context, c *request) (any, error) {
	if c.Command == "" {
		return nil, errors.New("command is missing")
	}
	record, err := s.session.Bash(s.shell.join(ctx), c.Command, c.ExcludeFromContext, func(text string) {
		s.out.Write(struct {
			Type  string          `json:"type"`
			ID    json.RawMessage `json:"id,omitzero"`
			Delta string          `json:"delta"`
		}{"bash_execution_update", c.ID, text})
	})
	if err != nil {
		return nil, err
	}
	return struct {
		Output          string `json:"output"`
		ExitCode        *int   `json:"exitCode,omitzero"`
		Cancelled       bool   `json:"cancelled"`
		Truncated       bool   `json:"truncated"`
		FullOutputPath  string `json:"fullOutputPath,omitempty"`
		FullOutputError string `json:"fullOutputError,omitempty"`
	}{record.Output, record.ExitCode, record.Cancelled, record.Truncated, record.FullOutputPath, record.FullOutputError}, nil
}

func (s *server) abortBash(context.Context, *request) (any, error) {
	s.shell.cancelAll()
	return nil, nil
}
