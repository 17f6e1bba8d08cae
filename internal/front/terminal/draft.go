package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/front/terminal/history"
)

// keepDraft stores what is in the editor or the queue when the interface ends. It belongs
// to the session or, if that has no file yet and so cannot be continued, to its folder.
func (u *ui) keepDraft() error {
	store := u.session.Store()
	if !u.attachment.isAway() { // Otherwise the queue is stored already, where a page finds it too.
		u.sender.takeBack()
	}
	if u.composer.isEmpty() || store.Path() == "" {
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

// restoreDrafts gives a terminal what was not sent in its session, here or from a page.
func (u *ui) restoreDrafts() {
	if u.attachment.isAway() {
		return
	}
	u.composer.restoreDraft(u.session.Store().Header().ID)
	if shared := u.attachment.process.Live(); shared != nil {
		draft := shared.TakeDraft()
		u.composer.offer(draft.Text)
		shared.HandBack(command.Draft{Images: draft.Images}) // Only a page can show those.
	}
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
