package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/tau/tau/internal/front/terminal/history"
)

// keepDraft stores what is in the editor or the queue when the interface ends. It belongs
// to the session or, if that has no file yet and so cannot be continued, to its folder.
func (u *ui) keepDraft() error {
	store := u.session.Store()
	if u.sender.takeBack(); u.composer.isEmpty() || store.Path() == "" {
		return nil
	}
	draft, owner := u.composer.text(), store.Header().ID
	if _, err := os.Stat(store.Path()); err != nil {
		owner = u.look.Dir
	}
	if err := errors.Join(u.composer.drafts().Keep(owner, draft), u.composer.history.Add(history.Entry{Dir: u.look.Dir, Text: draft})); err != nil {
		return fmt.Errorf("the unsent text could not be kept: %w\n%s", err, draft)
	}
	return nil
}

// restoreDraft gives back what keepDraft stored for an owner.
func (c *composer) restoreDraft(owner string) {
	if c.session.Store().Path() == "" {
		return // It could not be kept again.
	}
	c.saving.do(c.common, func(context.Context) error {
		draft, err := c.drafts().Take(owner)
		c.screen.Post(func() { c.offer(draft) })
		return err
	})
}

func (c *composer) drafts() history.Drafts { return history.DraftsIn(c.session.Workspace().AgentDir) }
