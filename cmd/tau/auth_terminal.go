package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/term"

	"github.com/tau/tau/internal/base/browser"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/auth"
)

// terminalUI is an [auth.UI] on standard input and error.
type terminalUI struct {
	in          *bufio.Reader
	openBrowser bool
	// reading is the read that a withdrawn prompt left waiting. The next prompt takes it over.
	reading chan typedLine
}

type typedLine struct {
	text string
	err  error
}

func newTerminalUI(openBrowser bool) *terminalUI {
	return &terminalUI{in: bufio.NewReader(os.Stdin), openBrowser: openBrowser}
}

func (t *terminalUI) Show(notice auth.Notice) {
	message, page := notice.Message, ""
	switch notice.Type {
	case auth.NoticeURL:
		message, page = notice.Instructions+"\n\n"+notice.URL+"\n", notice.URL
	case auth.NoticeDeviceCode:
		message, page = fmt.Sprintf("Enter the code %s at %s", notice.UserCode, notice.VerificationURI), notice.VerificationURI
	}
	fmt.Fprintln(os.Stderr, text.Sanitize(message))
	if page != "" && t.openBrowser {
		go func() { _ = browser.Open(page) }() // the address is on the screen
	}
}

func (t *terminalUI) Ask(ctx context.Context, prompt auth.Prompt) (string, error) {
	for i, option := range prompt.Options {
		fmt.Fprintf(os.Stderr, "%d. %s\n", i+1, text.OneLine(option.Label))
	}
	fmt.Fprint(os.Stderr, text.OneLine(prompt.Message), ": ")
	answer, err := t.readLine(ctx, prompt.Type == auth.PromptSecret)
	switch {
	case err != nil && prompt.Type == auth.PromptCode:
		<-ctx.Done() // without input, the browser can still answer
		return "", context.Cause(ctx)
	case err != nil || prompt.Type != auth.PromptSelect:
		return answer, err
	}
	if n, _ := strconv.Atoi(answer); n >= 1 && n <= len(prompt.Options) {
		return prompt.Options[n-1].ID, nil
	}
	return t.Ask(ctx, prompt)
}

func (t *terminalUI) readLine(ctx context.Context, secret bool) (string, error) {
	stdin := os.Stdin.Fd()
	state, err := term.GetState(stdin)
	echoed := err == nil && !secret
	if secret = secret && err == nil; secret {
		defer func() { _ = term.Restore(stdin, state) }() // Ctrl+C must not leave the echo off
	}
	if t.reading == nil {
		t.reading = make(chan typedLine, 1)
		go t.read(t.reading, secret)
	}
	var line typedLine
	select {
	case <-ctx.Done():
		line.err = context.Cause(ctx)
	case line = <-t.reading:
		t.reading = nil
	}
	if !echoed || line.err != nil {
		fmt.Fprintln(os.Stderr)
	}
	return strings.TrimSpace(line.text), line.err
}

func (t *terminalUI) read(result chan<- typedLine, secret bool) {
	if secret {
		typed, err := term.ReadPassword(os.Stdin.Fd())
		result <- typedLine{string(typed), err}
	} else if typed, _ := t.in.ReadString('\n'); typed != "" {
		result <- typedLine{text: typed}
	} else {
		result <- typedLine{err: errors.New("standard input ended without an answer")}
	}
}
