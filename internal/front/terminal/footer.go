package terminal

import (
	"context"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/front/terminal/chrome"
	"github.com/tau/tau/internal/front/terminal/watch"
	"github.com/tau/tau/session"
)

// footerFeed keeps the footer's facts current. Those that take time are found in the background.
type footerFeed struct {
	*common
	view *chrome.Footer
	// counting says that totals are being added up, and stale that they will be out of date when they arrive.
	counting, stale bool
	onChange        func()

	dir          string
	stopWatching context.CancelFunc
}

func newFooterFeed(s *common, view *chrome.Footer) *footerFeed {
	return &footerFeed{common: s, view: view, stopWatching: func() {}}
}

func (f *footerFeed) update(change func(*chrome.Facts)) {
	f.view.Update(change)
	if f.onChange != nil {
		f.onChange()
	}
}

// refresh reads the facts from the session again.
func (f *footerFeed) refresh() {
	f.update(func(facts *chrome.Facts) {
		facts.Model, facts.Thinking, facts.SessionName = f.session.Model(), f.session.Thinking(), f.session.Store().Name()
	})
	f.count()
	if f.dir != f.look.Dir {
		f.watchBranch(f.look.Dir)
	}
}

// count adds up the usage, which for a session that was just opened means reading all of it.
func (f *footerFeed) count() {
	if f.stale = f.counting; f.counting {
		return
	}
	f.counting = true
	crash.Go(func() {
		usage, window := f.session.Store().Stats().Usage, f.session.ContextUsage()
		if window.Unconfirmed {
			window.Tokens = -1
		}
		latest, model := latestUsage(f.session.Store().Leaf()), f.session.Model()
		subscription := model != nil && f.session.Workspace().Auth.Status(model.Provider).OAuth
		f.screen.Post(func() {
			f.update(func(facts *chrome.Facts) {
				facts.Usage, facts.Latest, facts.ContextTokens, facts.Subscription = usage, latest, window.Tokens, subscription
			})
			if f.counting = false; f.stale {
				f.count()
			}
		})
	})
}

// latestUsage returns that of the last reply up to an entry.
func latestUsage(entry *session.Entry) ai.Usage {
	for ; entry != nil; entry = entry.Parent() {
		if entry.Role() != "assistant" {
			continue
		}
		if reply, ok := entry.Message().(*ai.AssistantMessage); ok {
			return reply.Usage
		}
	}
	return ai.Usage{}
}

func (f *footerFeed) watchBranch(dir string) {
	f.stopWatching()
	ctx, stop := context.WithCancel(f.life)
	f.dir, f.stopWatching = dir, stop
	crash.Go(func() {
		watch.Branch(ctx, dir, func(branch string) {
			f.screen.Post(func() {
				if ctx.Err() == nil {
					f.update(func(facts *chrome.Facts) { facts.Branch = branch })
				}
			})
		})
	})
}

// setStatus shows an extension's text, or with "" takes it away.
func (f *footerFeed) setStatus(key, text string) {
	f.update(func(facts *chrome.Facts) {
		if facts.Statuses[key] = text; text == "" {
			delete(facts.Statuses, key)
		}
	})
}
