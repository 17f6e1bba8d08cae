package web

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
)

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		unwanted, negated := strings.CutPrefix(part, "not ")
		if strings.Contains(text, unwanted) == negated {
			t.Fatalf("want %q in %.3000s", part, text)
		}
	}
}

func TestChatShowsThinkingToolsAndDiffsAsText(t *testing.T) {
	s := newSite(t)
	s.model.Plan(
		aitest.Call("edit", map[string]any{"path": "README.md", "edits": []any{map[string]string{"oldText": "Shop", "newText": payload}}}),
		aitest.Think("pondering "+payload, "All **done**. "+payload))
	b := s.open("/")
	b.click("#new", "")
	b.sees("#welcome", "shop")
	b.say("change it "+payload, "All done.")
	for _, part := range []string{".user", ".thinking", ".tool.done .diff .added", ".assistant > .prose", "#heading", "#recent"} {
		b.unharmed(part)
	}
	b.sees("strong", "done")
	b.until("document.querySelector('#editor').value === ''")
	b.sees("#meters", "110 of 200k")
	b.sees("#meters", "$0.001")
}

func TestReloadAndReconnectInMidStreamLoseNothing(t *testing.T) {
	const words = 6
	pace := make(chan struct{}, turnsPerStream*words)
	s := newSite(t, counting(words, func(ctx context.Context, _ int) { wait(ctx, 2*patience, pace) }))
	allow := func(words int) {
		for range words {
			pace <- struct{}{}
		}
	}
	b := s.open(s.newSession())
	b.fill("#editor", "count")
	allow(3)
	b.sees("#moving", "w0.")
	b.run(chromedp.Reload())
	b.sees("#moving", "w0.")
	b.until("document.body.dataset.link === 'up'")
	s.listener.cut()
	allow(2 * words) // two replies and their results settle while the page is away
	b.sees("#moving", "w12.")
	s.listener.cut()
	allow(2*words - 3)
	b.sees("#settled", "w23.")
	b.until(`document.querySelector('#log').textContent.match(/w\d+\./g).join(' ') === %s`, numberedWords(0, turnsPerStream*words))
	b.until("document.querySelectorAll('.tool.done').length === %s", turnsPerStream-1)
}

func TestSteerFollowUpAndAbort(t *testing.T) {
	s := newSite(t)
	release := make(chan struct{})
	s.model.Plan(aitest.Reply{Content: ai.TextContents("working"), Wait: release}, aitest.Say("steered"), aitest.Hang("endless"))
	b := s.open(s.newSession())
	b.fill("#editor", "start")
	b.sees("#buttons", "Steer")
	b.fillWith("#editor", "and then", chromedp.ModifierAlt)
	b.sees(".queued", "afterwardsand then")
	b.fill("#editor", "meanwhile")
	b.sees(".queued", "nextmeanwhile")
	close(release)
	b.sees("#moving", "endless")
	b.until("/meanwhile.*steered.*and then/s.test(document.querySelector('#settled').textContent)")
	b.fill("#editor", "never sent")
	b.sees(".queued", "never sent")
	b.run(chromedp.KeyEvent(kb.Escape))
	b.sees(".error", "Stopped")
	b.sees("#editor", "never sent")
}

func TestImagesModelsCommandsAndContext(t *testing.T) {
	s := newSite(t)
	var picture bytes.Buffer
	must(0, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))))
	s.write("../agent/prompts/review.md", "Please review $1")
	s.model.Plan(aitest.Say("a grey box"), aitest.Say("reviewed"), aitest.Say("the gist"))
	b := s.open(s.stored("old question", "old answer"))

	b.run(chromedp.SetUploadFiles(chromedp.CSS("#picker"), []string{s.write("notes.txt", "no image")}))
	b.fill("#editor", "look")
	b.sees("#toast", "notes.txt")
	b.sees("#editor", "look")
	b.click("#attachments button", "notes.txt")
	b.run(chromedp.SetUploadFiles(chromedp.CSS("#picker"), []string{s.write("box.png", picture.String())}))
	b.say("look", "a grey box")
	b.until("document.querySelector('.user img').naturalWidth === 3")
	wantIn(t, s.lastRequest(), "old answer", "image/png")

	b.choose("#choices [name=model]", "lab/deep")
	b.sees(".event", "lab/deep")
	b.choose("#choices [name=level]", "high")
	b.sees(".event", "Thinking: high")
	b.fill("#editor", "/revi")
	b.sees("#editor", "/review ")
	b.say("/review cart.go", "reviewed")
	if request := s.model.Requests()[1]; request.Model.ID != "deep" || request.Thinking != ai.ThinkingHigh {
		t.Errorf("the request went to %s, thinking %s", request.Model.ID, request.Thinking)
	}
	b.say("!echo ran-$((1+1))", "ran-2")

	b.click(".tabs a", "Context")
	b.sees(".parts", "Please review cart.go")
	b.until("(e => (e?.click(), e))([...document.querySelectorAll('.parts details')].find(e => e.textContent.includes('old answer')).querySelector('button'))")
	b.until("document.querySelector('.parts') && !document.querySelector('.parts').textContent.includes('old answer')")
	b.click(".tabs a", "Chat")
	b.say("/compact keep the cart", "the gist")
	wantIn(t, s.lastRequest(), "keep the cart", "old question", "not old answer")
}

func TestTrustDialogsAndNotices(t *testing.T) {
	s := newSite(t, withExtension(func(_ context.Context, api *harness.API) error {
		s := api.Session()
		api.RegisterCommand(harness.Command{Name: "order", Run: func(ctx context.Context, _ string) error {
			size, _ := s.Ask(ctx, harness.Dialog{Kind: harness.DialogSelect, Title: payload, Options: []string{"small", "large"}})
			name, _ := s.Ask(ctx, harness.Dialog{Kind: harness.DialogInput, Title: "Name?"})
			if _, sure := s.Ask(ctx, harness.Dialog{Kind: harness.DialogConfirm, Title: "Cancel it?"}); !sure {
				s.Show(&harness.Notice{Message: size + " for " + name})
			}
			s.Show(&harness.Status{Key: "k", Text: "\x1b[31mbrewing"})
			s.Show(&harness.EditorText{Text: "thanks"})
			return nil
		}})
		return nil
	}))
	s.write(".pi/APPEND_SYSTEM.md", "house rules")
	b := s.open(s.newSession())
	b.sees(".question", "APPEND_SYSTEM.md")
	b.click(".question button", "Trust and remember")
	b.sees("#commands", "/order")
	b.fill("#editor", "/order")
	b.unharmed(".question")
	b.run(chromedp.Reload())
	b.click(".question button", "large")
	b.fill(".question [type=text]", "Ada")
	b.sees(".question", "Cancel it?")
	b.run(chromedp.KeyEvent(kb.Escape))
	b.sees(".notice", "large for Ada")
	b.sees("#meters", "brewing")
	b.sees("#editor", "thanks")
	b.say("hello", "done")
	wantIn(t, s.lastRequest(), "house rules")
	wantIn(t, s.read("../agent/trust.json"), "true")
}

func TestBothWaysToBranchAndTheTree(t *testing.T) {
	s := newSite(t)
	s.model.Plan(aitest.Say("answer B"), aitest.Say("notes on B"), aitest.Say("answer C"))
	original := s.stored("trunk"+payload, "trunk answer", "question A", "answer A")
	b := s.open(original)
	b.click(".user button", "Edit here")
	b.sees("#editor", "question A")
	b.lacks("#settled", "answer A")
	b.say("question B", "answer B")
	wantIn(t, s.lastRequest(), "trunk answer", "not question A")

	b.click(".tabs a", "Tree")
	b.sees(".tree [aria-current]", "answer B")
	b.unharmed(".tree")
	b.until("new Set([...document.querySelectorAll('.tree circle')].map(e => e.cx.baseVal.value)).size === 2")
	b.click("[name=summarize]", "")
	b.click(".tree button", "answer A")
	b.sees("#settled", "answer A")
	b.sees(".aside", "notes on B")

	b.click(".user button", "new session")
	b.leaves(original)
	b.sees("#editor", "question A")
	b.say("question C", "answer C")
	wantIn(t, s.lastRequest(), "trunk answer", "not answer A")
	b.visit(original)
	b.sees("#settled", "answer A")
}
