package terminal

import (
	"context"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/tui/complete"
	"github.com/tau/tau/internal/tui/fuzzy"
	"github.com/tau/tau/internal/tui/list"
	"github.com/tau/tau/internal/workspace/resource"
)

// newCompleter returns what completes paths, commands and their arguments.
func newCompleter(s *app.Session) *complete.Provider {
	return &complete.Provider{Dir: s.Dir(), Commands: func() []complete.Command { return commandsOf(s) }}
}

// commandsOf returns all that can follow a slash. A built-in command hides another of its name.
func commandsOf(s *app.Session) (all []complete.Command) {
	for _, builtin := range command.All(s.Commands()...) {
		c := complete.Command{Name: builtin.Name, Description: builtin.Description, Hint: builtin.ArgumentHint}
		if builtin.Complete != nil {
			c.Arguments = func(_ context.Context, typed string) []list.Item {
				return itemsOf(fuzzy.Filter(builtin.Complete(s), typed, func(c harness.Completion) string { return c.Value }))
			}
		}
		all = append(all, c)
	}
	builtins, listsSkills := len(all), s.Workspace().Settings.Get().EnableSkillCommands
	for _, added := range s.Commands() {
		if !listsSkills && strings.HasPrefix(added.Name, resource.SkillPrefix) ||
			slices.ContainsFunc(all[:builtins], func(c complete.Command) bool { return c.Name == added.Name }) {
			continue
		}
		c := complete.Command{Name: added.Name, Description: added.Description, Hint: added.ArgumentHint}
		if added.Complete != nil {
			c.Arguments = func(ctx context.Context, typed string) []list.Item { return itemsOf(added.Complete(ctx, typed)) }
		}
		all = append(all, c)
	}
	return all
}

func itemsOf(completions []harness.Completion) []list.Item {
	items := make([]list.Item, len(completions))
	for i, completion := range completions {
		items[i] = list.Item(completion)
	}
	return items
}
