package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/toolkit/picture"
	"github.com/tau/tau/internal/workspace/config"
)

// maxAttachment bounds standard input and each @FILE. No model's window holds as much text.
const maxAttachment = 64 << 20

// inputs returns the messages of the command line. The first also holds what
// is piped in and the @FILEs. The session must have started.
func (a *arguments) inputs(ctx context.Context, s *harness.Session) ([]harness.Input, error) {
	messages, err := a.messages(s.Flags())
	if err != nil {
		return nil, err
	}
	var first harness.Input
	var parts []string
	piped, err := pipedInput(ctx)
	if err != nil {
		return nil, err
	}
	if text := strings.TrimSpace(textfile.Decode(piped)); text != "" {
		parts = append(parts, text)
	}
	for _, file := range a.files {
		// The path is from where the user typed it, which need not be the session's folder.
		path, err := filepath.Abs(config.ResolvePath(".", file))
		if err != nil {
			return nil, err
		}
		part, err := attach(ctx, s, path, &first)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if len(messages) > 0 {
		parts, messages = append(parts, messages[0]), messages[1:]
	}
	if len(parts) == 0 {
		return nil, nil
	}
	first.Text = strings.Join(parts, "\n\n")
	inputs := []harness.Input{first}
	for _, message := range messages {
		inputs = append(inputs, harness.Input{Text: message})
	}
	return inputs, nil
}

// readPiped reads standard input to its end. A program that starts Tau often
// leaves a pipe open by mistake, so a wait that lasts is explained.
func readPiped(ctx context.Context) ([]byte, error) {
	const patience = 2 * time.Second
	defer time.AfterFunc(patience, func() {
		headless.Warn(os.Stderr, "waiting for standard input to end, as it is part of the message; if there is none, close it or add </dev/null")
	}).Stop()
	return readAttachment(ctx, "standard input", func() (io.ReadCloser, error) { return io.NopCloser(os.Stdin), nil })
}

// attach returns a file as it stands in a message. An image is added to input, and only named in the text.
func attach(ctx context.Context, s *harness.Session, path string, input *harness.Input) (string, error) {
	data, err := readAttachment(ctx, path, func() (io.ReadCloser, error) { return os.Open(path) })
	if err != nil {
		return "", err
	}
	var body string
	if picture.Sniff(data) != "" {
		image, note, err := picture.Prepare(data, picture.Limits(s.ToolOptions().Images()))
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		input.Images, body = append(input.Images, image), note
	} else if body = "\n" + strings.TrimSuffix(textfile.Decode(data), "\n") + "\n"; strings.ContainsRune(body, 0) {
		return "", fmt.Errorf("%s is neither text nor an image that models take", path)
	}
	return `<file name="` + html.EscapeString(path) + `">` + body + "</file>", nil
}

// readAttachment reads in the background, because a pipe that never closes must not outlast an interrupt.
func readAttachment(ctx context.Context, name string, open func() (io.ReadCloser, error)) ([]byte, error) {
	var data bytes.Buffer
	done := make(chan error, 1)
	go func() {
		source, err := open()
		if err == nil {
			_, err = data.ReadFrom(io.LimitReader(source, maxAttachment+1))
			err = errors.Join(err, source.Close())
		}
		done <- err
	}()
	select {
	case err := <-done:
		if data.Len() > maxAttachment {
			return nil, fmt.Errorf("%s is larger than %d MiB; let the model read it in parts instead", name, maxAttachment>>20)
		}
		return data.Bytes(), err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
