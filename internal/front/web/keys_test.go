package web

import (
	"context"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
)

func (b *tab) press(keys string) { b.t.Helper(); b.run(chromedp.KeyEvent(keys)) }

func (b *tab) focused(selector, text string) {
	b.t.Helper()
	b.until("document.activeElement.matches(%s) && document.activeElement.textContent.includes(%s)", selector, text)
}

// tabTo presses Tab until an element that matches and has the text is focused.
func (b *tab) tabTo(selector, text string) {
	b.t.Helper()
	b.sees(selector, text)
	for range 60 {
		if b.holds("document.activeElement.matches(%s) && document.activeElement.textContent.includes(%s)", selector, text) {
			return
		}
		b.press(kb.Tab)
	}
	b.t.Fatalf("Tab does not reach %s with %q", selector, text)
}

func TestASessionByKeyboardAlone(t *testing.T) {
	s := newSite(t, withExtension(func(_ context.Context, api *harness.API) error {
		api.RegisterCommand(harness.Command{Name: "pick", Run: func(ctx context.Context, _ string) error {
			size, _ := api.Session().Ask(ctx, harness.Dialog{Kind: harness.DialogSelect, Title: "Size?", Options: []string{"small", "large"}})
			api.Session().Show(&harness.Notice{Message: "picked " + size})
			return nil
		}})
		return nil
	}))
	s.model.Plan(aitest.Hang("endless"))
	for range 2 { // alike, since sessions of one millisecond come in any order
		s.stored("apples", "red", "ripe?", "yes")
	}
	b := s.open("/")
	b.press("a")
	b.focused("[type=search]", "")
	b.tabTo(".list li:first-child a", "apples")
	b.press(kb.ArrowDown)
	b.focused(".list li:last-child a", "apples")
	b.press(kb.Enter)
	b.focused("#editor", "")

	b.fill("#editor", "go on")
	b.tabTo("#stop", "")
	b.press(kb.Enter)
	b.sees(".error", "Stopped")
	b.focused("#editor", "")

	b.fill("#editor", "/pick")
	b.focused(".question", "Size?")
	b.press(kb.Enter + kb.ArrowDown + kb.ArrowDown + kb.Enter) // the first must choose nothing
	b.sees(".notice", "picked large")

	b.tabTo(".more summary", "")
	b.press(kb.Enter + kb.Tab + kb.Escape)
	b.focused(".more:not([open]) summary", "")
	b.tabTo(".tabs a", "Tree")
	b.press(kb.Enter)
	b.focused(".tree button", "endless")
	b.press(kb.ArrowUp + kb.ArrowUp + kb.ArrowUp + kb.Enter)
	b.sees("#editor", "ripe?")
}

func TestSettingsKeepTheFocusAndTheLastChoice(t *testing.T) {
	s := newSite(t)
	s.write("../agent/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidy up\n---\nTidy.")
	b := s.open(s.project() + "settings/")
	b.tabTo("#default-level", "")
	b.until("['low', 'minimal', 'off'].every(level => Object.assign(document.activeElement, {value: level}).dispatchEvent(new Event('change', {bubbles: true})))")
	b.until("document.querySelector('#default-level [selected]').value === 'off'")
	b.focused("#default-level", "")
	b.tabTo("#resources [type=checkbox]", "")
	b.press(" ")
	b.until("document.activeElement.matches('[type=checkbox]:not([checked])')")
	wantIn(t, s.read("../agent/settings.json"), `"off"`, "-skills/tidy")
}
