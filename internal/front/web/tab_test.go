package web

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv/chromium"
	"github.com/tau/tau/internal/ext/host"
)

// shared is the browser that the tests share. The first that needs it starts it.
var shared struct {
	ctx  context.Context
	stop func()
}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == host.ChildCommand { // the process of the bundled extensions
		os.Exit(must(host.Serve(os.Args[2:])))
	}
	environment = os.Environ()
	code := m.Run()
	if shared.stop != nil {
		shared.stop()
	}
	os.Exit(code)
}

// environment is the one from before any test moved the home, since the browser outlives each.
var environment []string

// tab is the browser, signed in to a site.
type tab struct {
	*site
	ctx context.Context
}

func (s *site) open(path string) *tab {
	if shared.ctx == nil {
		shared.ctx, shared.stop = chromium.Start(s.t, environment)
	}
	ctx, cancel := context.WithTimeout(shared.ctx, 2*patience)
	b := &tab{s, ctx}
	s.t.Cleanup(func() {
		defer cancel()
		if s.t.Failed() {
			text, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))
			s.t.Logf("the page says:\n%s", text)
		}
		b.run(chromedp.Navigate("about:blank"))
	})
	b.visit(s.server.Path())
	b.visit(path)
	return b
}

func (b *tab) run(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) visit(path string) {
	b.t.Helper()
	b.run(chromedp.Navigate(b.url + path))
	b.until("true")
}

const loaded = "document.readyState === 'complete' && !document.body.matches('.loader')"

// holds reports whether a JavaScript expression is true on a loaded page. Strings in args become literals.
func (b *tab) holds(format string, args ...any) bool {
	holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](loaded+" && Boolean("+expression(format, args)+")"))
	return err == nil && holds
}

func expression(format string, args []any) string {
	literals := make([]any, len(args))
	for i, arg := range args {
		literals[i] = jsonx.Must(arg)
	}
	return fmt.Sprintf(format, literals...)
}

func (b *tab) until(format string, args ...any) {
	b.t.Helper()
	eventually(b.t, expression(format, args), func() bool { return b.holds(format, args...) })
}

func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until("[...document.querySelectorAll(%s)].some(e => (e.matches('textarea') ? e.value : e.textContent).includes(%s))", selector, text)
}

func (b *tab) lacks(selector, text string) {
	b.t.Helper()
	b.until("![...document.querySelectorAll(%s)].some(e => e.textContent.includes(%s))", selector, text)
}

// click presses the last element that matches and has the text.
func (b *tab) click(selector, text string) {
	b.t.Helper()
	b.until("(e => (e?.click(), e))([...document.querySelectorAll(%s)].findLast(e => e.textContent.includes(%s)))", selector, text)
}

// reachable waits until the pointer can hit the first element that matches and has the text, and returns its middle.
func (b *tab) reachable(selector, text string) (x, y float64) {
	b.t.Helper()
	b.until(`(e => {
		e.scrollIntoView({block: 'nearest'});
		const box = e.getBoundingClientRect();
		window.point = [box.x + box.width / 2, box.y + box.height / 2];
		return e.contains(document.elementFromPoint(...point));
	})([...document.querySelectorAll(%s)].find(e => e.textContent.includes(%s)))`, selector, text)
	point := must(chromedp.Run(b.ctx, chromedp.Evaluate[[]float64]("point")))
	return point[0], point[1]
}

// mouse clicks a point as a person does. A count of 2 makes it the second half of a double click.
func (b *tab) mouse(x, y float64, count int64) {
	must(chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mousePressed", X: x, Y: y, Button: "left", ClickCount: count}))
	must(chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseReleased", X: x, Y: y, Button: "left", ClickCount: count}))
}

func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.until("(e => (e.value = %s) && e.dispatchEvent(new Event('change', {bubbles: true})))(document.querySelector(%s))", value, selector)
}

// fill puts text in a field and presses Enter there.
func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.fillWith(selector, text, chromedp.ModifierNone)
}

func (b *tab) fillWith(selector, text string, modifier chromedp.Modifier) {
	b.t.Helper()
	b.until("(e => (e.focus(), e.select(), document.execCommand('insertText', false, %s)))(document.querySelector(%s))", text, selector)
	// One event with its text, as from a keyboard. chromedp.KeyEvent types the text even if the page prevents it.
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: "keyDown", Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, Modifiers: int64(modifier),
	}))
}

// say sends a prompt and waits until the session is idle and shows the answer.
func (b *tab) say(prompt, answer string) {
	b.t.Helper()
	b.fill("#editor", prompt)
	b.sees("#settled", answer)
	b.lacks("#buttons", "Stop")
}

func (b *tab) leaves(path string) { b.t.Helper(); b.until("location.pathname !== %s", path) }

// unharmed checks that the payload shows as text and made no element.
func (b *tab) unharmed(selector string) {
	b.t.Helper()
	b.sees(selector, payload)
	b.until("!window.hacked && !document.querySelector('img[src=x], body script')")
}
