package terminal

import (
	"context"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/internal/workspace/auth"
)

// signInUI is the [auth.UI] of one sign-in. A dialog shows its notices while it
// waits, and its questions repeat them. Its fields belong to the screen's goroutine.
type signInUI struct {
	parent  *ui
	waiting *dialog.Message
	url     string
}

// SignIn shows a sign-in's dialog until end is called.
func (u *ui) SignIn(ctx context.Context, name string) (_ context.Context, _ auth.UI, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	s := &signInUI{parent: u}
	var remove func()
	u.screen.Post(func() {
		s.waiting = &dialog.Message{Heading: dialog.Heading{Title: name}, Look: u.look, Hints: []string{u.look.Hint("tui.select.cancel", "cancel")}}
		s.waiting.OnKey = func(data string) {
			if !s.copyURL(data) && u.look.Keys.Matches(data, "tui.select.cancel") {
				cancel()
			}
		}
		remove = u.dialogs.Push(s.waiting)
	})
	return ctx, s, func() {
		cancel()
		u.screen.Post(func() { remove() })
	}
}

// copyURL serves the key that copies the address, which is often too long to select by hand.
func (s *signInUI) copyURL(data string) bool {
	used := s.url != "" && s.parent.look.Keys.Matches(data, "app.message.copy")
	if used {
		s.parent.desktop.copy(s.url)
	}
	return used
}

func (s *signInUI) Show(notice auth.Notice) {
	s.parent.screen.Post(func() {
		l := s.parent.look
		lines := []string{s.waiting.Intro, l.Muted(text.Sanitize(notice.Message + notice.Instructions))}
		if url := text.OneLine(notice.URL + notice.VerificationURI); url != "" {
			if s.url == "" {
				s.waiting.Hints = append(s.waiting.Hints, l.Hint("app.message.copy", "copy the address"))
			}
			s.url = url
			s.parent.desktop.open(url)
			lines = append(lines, text.Link(l.Fg(theme.MdLink, url), url))
		}
		if notice.UserCode != "" {
			lines = append(lines, l.Muted("Enter this code there: ")+theme.Bold(text.OneLine(notice.UserCode)))
		}
		s.waiting.Intro = strings.Trim(strings.Join(lines, "\n"), "\n")
	})
}

func (s *signInUI) Ask(ctx context.Context, prompt auth.Prompt) (string, error) {
	l := s.parent.look
	answer, ok := dialog.Ask(ctx, s.parent.dialogs, func(done dialog.Done[string]) dialog.Dialog {
		heading := dialog.Heading{Title: prompt.Message, Intro: s.waiting.Intro}
		if prompt.Type != auth.PromptSelect {
			return dialog.Input(l, dialog.Question{
				Heading: heading, Placeholder: prompt.Placeholder, Secret: prompt.Type == auth.PromptSecret,
				Hints: s.waiting.Hints[1:], OnKey: s.copyURL,
			}, done)
		}
		var options []dialog.Option[string]
		for _, option := range prompt.Options {
			options = append(options, dialog.Option[string]{Label: option.Label, Value: option.ID})
		}
		return dialog.Choice(l, heading, options, done)
	})
	switch {
	case ok:
		return answer, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	}
	return "", harness.ErrCancelled
}
