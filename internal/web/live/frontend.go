package live

import (
	"context"
	"strings"

	"github.com/tau/tau/harness"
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
		AskTrust: func(ctx context.Context, dir string, files []string) bool {
			answer, _ := r.Ask(ctx, Question{
				Title:   "Trust " + dir + "?",
				Text:    "These files of the project have no effect unless you do:\n" + strings.Join(files, "\n"),
				Choices: []Choice{{"not now", "Not now"}, {"once", "Trust this time"}, {"always", "Trust and remember"}, {"never", "Never"}},
			})
			trusted := answer == "always" || answer == "once"
			if err := s.Workspace().Decide(trusted, answer == "always" || answer == "never"); err != nil {
				s.Warn(err.Error())
			}
			return trusted
		},
	}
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
