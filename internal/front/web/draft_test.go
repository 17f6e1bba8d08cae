package web

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
)

func pngOf(width int) string {
	var picture bytes.Buffer
	must(0, png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, 2))))
	return picture.String()
}

// attach attaches an image, which is known by its width.
func (b *tab) attach(width int) {
	b.t.Helper()
	b.until("document.querySelector('#picker')")
	b.run(chromedp.SetUploadFiles(chromedp.CSS("#picker"), []string{b.write(fmt.Sprint("box", width, ".png"), pngOf(width))}))
	b.until("[...document.querySelectorAll('#attachments img')].some(e => e.naturalWidth === %s)", width)
}

// hasDraft waits until the editor has exactly a text, and images of some widths.
func (b *tab) hasDraft(text string, widths ...int) {
	b.t.Helper()
	b.until("document.querySelector('#editor').value === %s", text)
	b.until("[...document.querySelectorAll('#attachments img')].map(e => e.naturalWidth).join() === %s.join()", append([]int{}, widths...))
}

func TestImagesComeBackWithTheirText(t *testing.T) {
	s := newSite(t)
	s.model.Plan(aitest.Hang("endless"))
	address := s.stored("first", "A1")
	b := s.open(address)
	b.attach(3)
	b.fill("#editor", "look")
	b.sees("#moving", "endless")
	b.attach(4)
	b.fill("#editor", "and this")
	b.sees(".queued", "1 image")
	b.click("#stop", "")
	b.hasDraft("and this", 4)

	b.lacks("#buttons", "Stop")
	b.click(".user button", "Edit here")
	b.hasDraft("look\n\nand this", 3, 4)
	b.click(".tabs a", "Tree")
	b.click(".tree button", "first")
	b.hasDraft("first\n\nlook\n\nand this", 3, 4)

	b.click(".tabs a", "Tree")
	b.click(".tree li:has(.grow):nth-child(4) button", "Fork")
	b.until("location.pathname !== %s", address+"tree")
	b.hasDraft("look", 3)
}

func TestARestartLosesNeitherTheQueueNorTheDraft(t *testing.T) {
	s := newSite(t)
	s.model.Plan(aitest.Hang("endless"))
	address := s.stored("first", "A1")
	b := s.open(address)
	b.fill("#editor", "go on")
	b.sees("#moving", "endless")
	b.attach(3)
	b.fill("#editor", "steering")
	b.sees(".queued", "steering")
	b.fillWith("#editor", "follow-up", chromedp.ModifierAlt)
	b.sees(".queued", "follow-up")
	stored := must(filepath.Glob(filepath.Join(s.agentDir, "tau-drafts", "*")))
	wantIn(t, string(must(os.ReadFile(stored[0]))), "steering", "follow-up") // A kill would lose nothing either.
	b.attach(4)
	b.press("typing")
	b.hasDraft("typing", 4)

	b.restart(address)
	b.hasDraft("steering\n\nfollow-up\n\ntyping", 3, 4)
	if _, err := os.Stat(stored[0]); err == nil || len(s.model.Requests()) != 1 {
		t.Error("the queue was sent, or would come back again")
	}

	b.visit(s.newSession())
	b.press("never sent")
	b.hasDraft("never sent")
	b.restart("/")
	b.click("#new", "")
	b.hasDraft("never sent")
}

func TestAQuestionSwallowsNoTyping(t *testing.T) {
	asks := make(chan harness.Dialog)
	s := newSite(t, withExtension(func(_ context.Context, api *harness.API) error {
		api.RegisterCommand(harness.Command{Name: "quiz", Run: func(ctx context.Context, _ string) error {
			for dialog := range asks {
				api.Session().Ask(ctx, dialog)
			}
			return nil
		}})
		return nil
	}))
	defer close(asks)
	address := s.newSession()
	b := s.open(address)
	b.sees("#commands", "/quiz")
	b.fill("#editor", "/quiz")
	dismiss := func() {
		s.post(address+"answer", url.Values{"id": {s.server.pool.Sessions()[0].Questions()[0].ID}, "dismiss": {"1"}})
		b.lacks(".question", "")
	}
	asks <- harness.Dialog{Kind: harness.DialogConfirm, Title: "Sure?"}
	b.focused(".question", "Sure?")
	b.press("half a ")
	dismiss()
	asks <- harness.Dialog{Kind: harness.DialogInput, Title: "Name?"}
	b.sees(".question", "Name?")
	b.press("thought")
	b.hasDraft("half a thought")

	b.until("document.querySelector('.question [type=text]').focus() ?? true")
	b.press("Ada")
	dismiss()
	b.hasDraft("Ada\n\nhalf a thought")
}

func TestADoubleClickAnswersOneQuestion(t *testing.T) {
	answers := make(chan bool, 2)
	s := newSite(t, withExtension(func(_ context.Context, api *harness.API) error {
		api.RegisterCommand(harness.Command{Name: "gate", Run: func(ctx context.Context, _ string) error {
			for _, title := range []string{"Remove a?", "Remove b?"} {
				_, yes := api.Session().Ask(ctx, harness.Dialog{Kind: harness.DialogConfirm, Title: title})
				answers <- yes
			}
			return nil
		}})
		return nil
	}))
	b := s.open(s.newSession())
	b.sees("#commands", "/gate")
	b.fill("#editor", "/gate")
	x, y := b.reachable(".question button", "Yes")
	b.mouse(x, y, 1)
	b.sees(".question", "Remove b?")
	b.reachable(".question button", "Yes") // as after the slowest of double clicks
	b.mouse(x, y, 2)
	x, y = b.reachable(".question button", "No")
	b.mouse(x, y, 1)
	if first, second := <-answers, <-answers; !first || second {
		t.Errorf("the answers were %v and %v", first, second)
	}
}
