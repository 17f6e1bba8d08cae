package terminal

import (
	"context"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/history"
	"github.com/tau/tau/internal/front/terminal/picker"
	"github.com/tau/tau/internal/workspace/resource"
)

// remember adds a prompt to the history. A session that is not saved leaves no trace on disk.
func (c *composer) remember(prompt string) {
	c.editor.AddHistory(prompt)
	if c.session.Store().Path() == "" {
		return
	}
	entry := history.Entry{Dir: c.look.Dir, Text: prompt}
	c.saving.do(c.common, func(context.Context) error { return c.history.Add(entry) })
}

// loadHistory lets the up key recall this folder's prompts: the session's own first, then the rest.
func (c *composer) loadHistory(messages []ai.Message) {
	dir := c.look.Dir
	c.saving.do(c.common, func(context.Context) error {
		prompts, _, err := c.history.Read(dir)
		slices.Reverse(prompts)
		for _, message := range messages {
			if user, ok := message.(*ai.UserMessage); ok {
				prompts = append(prompts, asTyped(user.Content.Text()))
			}
		}
		c.screen.Post(func() { c.own.SetHistory(latestOfEach(append(c.own.History(), prompts...))) })
		return err
	})
}

// asTyped turns a message that a skill's command expanded to back into that command.
func asTyped(message string) string {
	if skill, ok := resource.ParseSkillBlock(message); ok {
		return strings.TrimSpace("/" + resource.SkillPrefix + skill.Name + " " + skill.Request)
	}
	return message
}

// latestOfEach drops each prompt that comes again later.
func latestOfEach(prompts []string) []string {
	seen := map[string]bool{}
	slices.Reverse(prompts)
	prompts = slices.DeleteFunc(prompts, func(prompt string) bool {
		repeated := seen[prompt]
		seen[prompt] = true
		return repeated
	})
	slices.Reverse(prompts)
	return prompts
}

// searchHistory lets the user pick from the prompts of every folder, this one's first.
func (c *composer) searchHistory() {
	dir, recent := c.look.Dir, c.own.History()
	c.background(func(ctx context.Context) error {
		here, elsewhere, err := c.history.Read(dir)
		stored := slices.Concat(here, elsewhere)
		slices.Reverse(stored)
		prompts := latestOfEach(append(stored, recent...))
		slices.Reverse(prompts)
		prompt, _ := dialog.Ask(ctx, c.dialogs, func(done dialog.Done[string]) dialog.Dialog { return picker.History(c.look, prompts, done) })
		c.screen.Post(func() { c.offer(prompt) })
		return err
	})
}
