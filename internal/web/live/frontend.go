package live

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/tui/text"
)

// frontend puts a session's questions on the room's board. To extensions it
// is the "rpc" mode, which has dialogs and notices but no terminal to draw on.
func (r *Room) frontend(s *harness.Session) harness.Frontend {
	return harness.Frontend{
		Mode: "rpc",
		Ask: func(ctx context.Context, dialog harness.Dialog) (string, bool) {
			answer, ok := r.Ask(ctx, questionOf(dialog))
			if dialog.Kind == harness.DialogConfirm {
				return "", answer == "yes"
			}
			return answer, ok
		},
		AskTrust: func(ctx context.Context, _ string, files []string) bool {
			trusted, remember, _ := r.askTrust(ctx, s.Dir(), files)
			if err := backstage.Workspace(s).Decide(trusted, remember); err != nil {
				s.Warn(err.Error())
			}
			return trusted
		},
	}
}

func (r *Room) askTrust(ctx context.Context, dir string, files []string) (trusted, remember, answered bool) {
	answer, answered := r.Ask(ctx, Question{
		Title:   "Trust " + dir + "?",
		Text:    "These files of the project have no effect unless you do:\n" + strings.ReplaceAll(strings.Join(files, "\n"), dir+string(filepath.Separator), ""),
		Choices: []Choice{{"not now", "Not now"}, {"once", "Trust this time"}, {"always", "Trust and remember"}, {"never", "Never"}},
	})
	return answer == "always" || answer == "once", answer == "always" || answer == "never", answered
}

// ReviewTrust puts the question of trust again, and loads what the answer allows.
func (r *Room) ReviewTrust() error {
	var files []string
	for _, protected := range config.NeedsTrust(r.Dir()) {
		files = append(files, protected.Path+": "+protected.Effect)
	}
	if len(files) == 0 {
		return errors.New("this project has no files that need trust")
	}
	return r.Go(func(ctx context.Context, s *harness.Session) error {
		trusted, remember, answered := r.askTrust(ctx, s.Dir(), files)
		switch {
		case !answered:
			return nil
		case s.Running():
			return harness.ErrBusy
		}
		return errors.Join(backstage.Workspace(s).Decide(trusted, remember), s.Reload(ctx))
	})
}

func questionOf(dialog harness.Dialog) Question {
	q := Question{Title: text.Strip(dialog.Title), Text: text.Strip(dialog.Message), Placeholder: dialog.Placeholder, Prefill: dialog.Prefill}
	switch dialog.Kind {
	case harness.DialogSelect:
		for _, option := range dialog.Options {
			q.Choices = append(q.Choices, Choice{option, text.Strip(option)})
		}
	case harness.DialogConfirm:
		q.Choices = []Choice{{"yes", "Yes"}, {"no", "No"}}
	case harness.DialogInput:
		q.Field = "text"
	case harness.DialogEditor:
		q.Field = "lines"
	}
	return q
}
