//go:build unix

package main

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/dev/testenv/chromium"
)

const askFirst = `pi.on("tool_call", async (event, ctx) => ({ block: !(await ctx.ui.confirm("Run " + event.input.command + "?", "")) }));`

// tab is Chromium on a page of a site.
type tab struct {
	*site
	ctx context.Context
}

func (s *site) openTab(path string) *tab {
	s.t.Helper()
	ctx, stop := chromium.Start(s.t, nil)
	s.t.Cleanup(stop)
	b := &tab{s, ctx}
	for _, path := range []string{s.entrance, path} {
		if err := chromedp.Do(ctx, chromedp.Navigate(s.url+path)); err != nil {
			s.t.Fatal(err)
		}
		b.until("document.querySelector('#recent')")
	}
	return b
}

func (b *tab) until(expression string) *tab {
	b.t.Helper()
	b.waitFor(expression, func() bool {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("document.readyState === 'complete' && Boolean("+expression+")"))
		return err == nil && holds
	})
	return b
}

func elementWith(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q))", selector, text)
}

func (b *tab) see(selector, text string) *tab   { return b.until(elementWith(selector, text)) }
func (b *tab) lacks(selector, text string) *tab { return b.until("!" + elementWith(selector, text)) }

// click presses a button until it is gone, since a page ignores a click on what has only just appeared.
func (b *tab) click(selector, text string) *tab {
	return b.see(selector, text).until("(e => (e?.click(), !e))(" + elementWith(selector, text) + ")")
}

func (b *tab) send(text string) *tab {
	return b.until("document.body.dataset.link === 'up'").
		until("(e => (e.focus(), e.select(), document.execCommand('insertText', false, " + strconv.Quote(text) + ")))(document.querySelector('#editor'))").
		until("(document.querySelector('#send').click(), true)")
}

func (p *pane) lacks(w *world, text string) *pane {
	w.waitFor(text+" to go", func() bool { return !strings.Contains(p.tmux("capture-pane", "-p"), text) })
	return p
}

func TestWebRunsExtensionsAndSharesItsSessions(t *testing.T) {
	w := newWorld(t, aitest.Say("said in the browser"))
	w.extension("shout", `pi.on("input", (event, ctx) => ({ action: "transform", text: event.text.toUpperCase() + " in " + ctx.mode }));`)
	s := w.serveWeb("--model", "mock/two")
	session := s.newSession()
	s.post(session+"send", "text", "hello")
	s.follow(session)(settledAs("said in the browser"))
	wantAll(t, w.sent(), "HELLO in rpc", `"model":"two"`)
	s.kill()
	w.waitFor("the run to settle", func() bool { return !strings.Contains(w.try("", "ps").stdout, "working") })
	w.run("-c", "-p", "and in the terminal")
	if wantAll(t, w.sent(), "HELLO", "said in the browser"); len(w.sessions()) != 1 {
		t.Errorf("the session was forked: %v", w.sessions())
	}
}

func TestATerminalAndABrowserShareOneSession(t *testing.T) {
	release := make(chan struct{})
	bash := func(command string) aitest.Reply { return aitest.Call("bash", map[string]any{"command": command}) }
	w := newWorld(t,
		aitest.Reply{Content: ai.TextContents("half a reply"), Wait: release},
		bash("touch one"), bash("touch two"), aitest.Say("both settled"), aitest.Hang("endless"))
	w.extension("gate", askFirst)
	p := w.openPane().enter("$TAU 'from the terminal'").see("half a reply")
	s := w.serveWeb()
	b := s.openTab(s.listed("from the terminal")).see("#moving", "half a reply").see("#recent", "from the terminal")

	b.send("from the browser")
	p.see("from the browser")
	close(release)
	p.see("Run touch one?")
	b.see(".question", "touch one").until("(e => (e?.closest('.question').textContent.includes('touch one') ? (e.click(), false) : true))(" + elementWith(".question button", "Yes") + ")")
	p.see("Run touch two?").lacks(w, "Run touch one?")
	b.see(".question", "touch two")
	p.press("Down", "Enter").see("both settled")
	b.lacks(".question", "").see("#settled", "both settled")
	if made, _ := filepath.Glob(filepath.Join(w.dir, "*")); len(made) != 1 || filepath.Base(made[0]) != "one" {
		t.Errorf("the commands made %v", made)
	}

	b.send("!echo page-$((1 + 1))")
	p.see("page-2").enter("!echo terminal-$((1 + 1)); " + untilGo)
	b.see("#moving", "terminal-2").click("#stop", "")
	p.see("cancelled").enter("again").see("endless").enter("/detach").see("tau attach")
	b.see("#moving", "endless").click("#stop", "")
	w.awaitLive("idle", func(s sessionproc.Status) bool { return s.State == "idle" })
	if len(w.sessions()) != 1 {
		t.Errorf("the session was forked: %v", w.sessions())
	}
}

func TestARunFromThePageOutlastsTheServerAndCanBeAttached(t *testing.T) {
	w := newWorld(t, patiently(untilGo), aitest.Say("the answer"), aitest.Say("typed back"))
	w.extension("gate", askFirst)
	s := w.serveWeb()
	address := s.newSession()
	s.post(address+"send", "text", "go")
	id := w.awaitLive("waiting", func(s sessionproc.Status) bool { return s.State == "waiting" }).ID
	s.find("/", "needs you")
	s.kill()

	s = w.serveWeb()
	page := s.follow(address)
	p := w.openPane().enter("$TAU attach " + id).see("Run until")
	s.post(address+"answer", "id", s.find(address, `name="id" value="(\w+)"`), "value", "yes")
	p.lacks(w, "Run until")
	w.write("go", "")
	p.see("the answer").enter("more")
	page(settledAs("typed back"))
}

func TestTheQuestionsOfAStartWaitForAPageToo(t *testing.T) {
	w := newWorld(t, aitest.Say("the plan"))
	w.write(".pi/APPEND_SYSTEM.md", "house rules")
	id := w.inBackground("go", "--plan")
	s := w.serveWeb()
	address := s.listed("Untitled")
	for _, question := range []string{"Trust this project", "plan-mode"} {
		w.awaitLive(question, func(s sessionproc.Status) bool { return s.State == "waiting" && strings.Contains(s.Doing, question) })
		s.find(address, question)
		s.post(address+"answer", "id", s.find(address, `name="id" value="(\w+)"`), "value", s.find(address, `name="value" value="([^"]+)"`))
	}
	wantAll(t, w.run("wait", id).stdout+w.sent(), "the plan", "house rules")
}

func TestACommandFromThePageKeepsItsSessionAtWork(t *testing.T) {
	w := newWorld(t)
	s := w.serveWeb()
	s.post(s.newSession()+"send", "text", "!"+untilGo+"; echo late > made")
	live := w.live()[0]
	w.write("go", "")
	if w.run("wait", live.ID); live.State != "working" || w.read("made") != "late\n" {
		t.Errorf("the session was %+v", live)
	}
}

func TestAnExtensionsViewWaitsForATerminalAndThePageSaysSo(t *testing.T) {
	for _, options := range []string{"{}", "{ overlay: true }"} {
		t.Run(options, func(t *testing.T) {
			w := newWorld(t)
			w.extension("picker", `pi.registerCommand("pick", { handler: (_, ctx) =>
			ctx.ui.custom((tui, theme, keys, done) => ({ render: () => ["a view of its own"], invalidate() {}, handleInput: done }), `+options+`) });`)
			id := w.inBackground("/pick")
			w.awaitLive("waiting", func(s sessionproc.Status) bool { return s.State == "waiting" })
			s := w.serveWeb()
			address := s.listed("Untitled")
			s.find(address, "tau attach "+id)
			w.openPane().enter("$TAU attach " + id).see("a view of its own").press("x")
			w.run("wait", id)
			wantNone(t, s.get(address), "tau attach")
		})
	}
}

func TestUndoGivesThePromptBackWhereItWasTyped(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t, aitest.Say("A1"), aitest.Say("A2"))
	p := w.openPane().enter("$TAU -e builtin:checkpoints first second").see("A2").press("-l", "my draft")
	s := w.serveWeb()
	b := s.openTab(s.listed("first")).see("#settled", "A2").lacks("#buttons", "Stop")
	b.send("/undo").click(".question button", "Take it back").until("document.querySelector('#editor').value === 'second'")
	p.see("is taken back").see("\nmy draft").press("C-u").enter("/undo").see("Take back “first”?").press("Down", "Enter").see("\nfirst")
}

func TestPathsOnTheCommandLineHoldInOtherProjects(t *testing.T) {
	w := newWorld(t)
	other := t.TempDir()
	for dir, mark := range map[string]string{w.dir: "MINE", other: "THEIRS"} {
		w.write(filepath.Join(dir, "x.ts"), `export default pi => pi.on("input", () => ({ action: "transform", text: "code-`+mark+`" }));`)
		w.write(filepath.Join(dir, "rules.md"), "rules-"+mark)
	}
	s := w.serveWeb("-e", "./x.ts", "--append-system-prompt", "rules.md")
	_, opened := s.tryPost("/open", "path", other)
	address := s.post(regexp.MustCompile(`/p/\w+/`).FindString(opened) + "new")
	s.post(address+"send", "text", "hello")
	s.follow(address)(settledAs("done"))
	wantAll(t, w.sent(), "code-MINE", "rules-MINE")
}

func TestAForkFromTheBrowserOffersItsFiles(t *testing.T) {
	testenv.Need(t, "git")
	writes := func(content string) aitest.Reply {
		return aitest.Call("write", map[string]any{"path": "cart.go", "content": content})
	}
	w := newWorld(t, writes("one"), aitest.Say("A1"), writes("two"), aitest.Say("A2"), aitest.Say("in the fork"))
	p := w.openPane().enter("$TAU -e builtin:checkpoints first second").see("A2")
	s := w.serveWeb()
	b := s.openTab(s.listed("first")).see("#settled", "A2").lacks("#buttons", "Stop")
	b.until("([...document.querySelectorAll('.user button[formaction=fork]')].at(-1).click(), true)").click(".question button", "Restore")
	b.until("document.querySelector('#editor').value === 'second'").send("another way").see("#settled", "in the fork")
	if shown := p.tmux("capture-pane", "-p"); w.read("cart.go") != "one" || !strings.Contains(shown, "A2") || strings.Contains(shown, "another way") {
		t.Errorf("the file has %q, and the terminal shows:\n%s", w.read("cart.go"), shown)
	}
}

func TestOneStreamFollowsASessionFromProcessToProcess(t *testing.T) {
	said := []string{"said-in-print", "said-when-woken", "said-after-a-crash", "said-after-release", "said-in-print-again"}
	w := newWorld(t, aitest.Say(said[0]), aitest.Say(said[1]), aitest.Say(said[2]), aitest.Say(said[3]), aitest.Say(said[4]))
	w.run("-p", "first")
	s := w.serveWeb()
	address := s.listed("first")
	page := s.follow(address)
	if page(said[0]); len(w.live()) != 0 {
		t.Error("looking at a session started it")
	}
	for i, end := range []func(sessionproc.Status){
		func(live sessionproc.Status) { _ = syscall.Kill(live.PID, syscall.SIGKILL); w.waitForEnd(live.PID) },
		func(sessionproc.Status) { s.post(address + "release") },
		func(sessionproc.Status) { w.run("-p", "-c", "last") },
	} {
		s.post(address+"send", "text", "more")
		page(settledAs(said[i+1]))
		end(w.awaitLive("idle", func(s sessionproc.Status) bool { return s.State == "idle" }))
		w.awaitNoneLive()
	}
	settled := page(settledAs(said[4]))
	for _, text := range said {
		if n := strings.Count(settled, text+"<"); n != 1 {
			t.Errorf("%s is on the page %d times", text, n)
		}
	}
	if s.post(address + "wake"); len(w.live()) != 1 || len(w.sessions()) != 1 {
		t.Errorf("there are %v and %v", w.live(), w.sessions())
	}
	if s.post(address + "delete"); len(w.live()) != 0 || len(w.sessions()) != 0 {
		t.Errorf("after the deletion there are %v and %v", w.live(), w.sessions())
	}
}

func TestNewSessionsAndForksFromThePageGetProcessesOfTheirOwn(t *testing.T) {
	w := newWorld(t, aitest.Hang("endless"))
	id := w.inBackground("the original")
	s := w.serveWeb()
	original := s.listed("the original")
	s.find(original, "endless")
	if status, _ := s.tryPost(original + "delete"); status != http.StatusConflict {
		t.Errorf("deleting a session at work gave status %d", status)
	}
	for _, next := range []string{
		s.post(original+"send", "text", "/new"),
		s.post(original+"send", "text", "/clone"),
		s.post(original+"fork", "entry", s.find(original, `formaction="fork" name="entry" value="(\w+)"`)),
	} {
		s.post(next+"send", "text", "go on")
		s.follow(next)(settledAs("done"))
	}
	if all := w.live(); len(all) != 4 || all[0].ID != id || all[0].State != "working" || len(w.sessions()) != 4 {
		t.Errorf("there are %+v and %v", all, w.sessions())
	}
}

func TestAForkCanAskBeforeItMovesOut(t *testing.T) {
	w := newWorld(t, aitest.Hang("endless"))
	w.extension("offer", `pi.on("session_start", async (event, ctx) => {
		if (event.reason === "fork" && (await ctx.ui.confirm("Take the files along?", ""))) await pi.exec("touch", ["taken"]);
	});`)
	w.inBackground("the original")
	s := w.serveWeb()
	original := s.listed("the original")
	s.find(original, "endless")
	fork := s.post(original + "fork")
	s.post(fork+"answer", "id", s.find(fork, `name="id" value="(\w+)"`), "value", "yes")
	w.waitForText(filepath.Join(w.dir, "taken"), "")
	w.waitFor("the fork's own process", func() bool { s.tryPost(fork + "wake"); return len(w.live()) == 2 })
	w.read("taken")
}

func TestAMessageRightAfterAForksQuestionGetsAProcess(t *testing.T) {
	w := newWorld(t, aitest.Say("A1"), aitest.Hang("endless"))
	w.run("-p", "the original")
	w.extension("offer", `pi.on("session_start", (event, ctx) => event.reason === "fork" && ctx.ui.confirm("Take the files along?", ""));`)
	s := w.serveWeb()
	fork := s.post(s.listed("the original") + "fork")
	s.post(fork+"answer", "id", s.find(fork, `name="id" value="(\w+)"`), "value", "yes")
	s.post(fork+"send", "text", "at once")
	s.kill()
	w.awaitLive("working", func(s sessionproc.Status) bool { return s.State == "working" })
}

func TestThePageListsASessionWithoutAFile(t *testing.T) {
	w := newWorld(t, aitest.Say("off the record"), aitest.Hang("endless"))
	id := w.inBackground("--no-session", "a secret")
	s := w.serveWeb()
	address := s.listed("a secret")
	s.find(address, "off the record")
	s.post(address+"send", "text", "more")
	s.post(address+"send", "text", "queued", "followUp", "1")
	w.run("kill", id)
	if kept, _ := filepath.Glob(filepath.Join(w.agent, "tau-drafts", "*")); len(kept)+len(w.sessions()) != 0 {
		t.Errorf("%v and %v were stored", kept, w.sessions())
	}
}

func TestTheQueueOfAnEndedSessionComesBackOnce(t *testing.T) {
	w := newWorld(t, aitest.Hang("endless"))
	id := w.inBackground("go")
	s := w.serveWeb()
	address := s.listed("go")
	s.find(address, "endless")
	s.post(address+"send", "text", "for later", "followUp", "1")
	s.kill()
	w.run("kill", id)
	w.openPane().enter("$TAU -c").see("\nfor later")
	if kept, _ := filepath.Glob(filepath.Join(w.agent, "tau-drafts", "*")); len(kept) != 0 {
		t.Errorf("%v are still kept", kept)
	}
}

func TestTheServersOptionsHoldForWhatItRuns(t *testing.T) {
	w := newWorld(t)
	s := w.serveWeb()
	address := s.newSession()
	s.post(address+"send", "text", "from the page")
	w.run("wait", w.live()[0].ID)
	s.kill()
	s = w.serveWeb("--model", "mock/two")
	s.post(address+"send", "text", "again")
	w.run("wait", w.live()[0].ID)
	wantAll(t, w.sent(), "again", `"model":"two"`)

	w.inBackground("not confined")
	s = w.serveWeb("--docker", "box")
	status, reason := s.tryPost(s.listed("not confined")+"send", "text", "!touch outside")
	wantAll(t, fmt.Sprint(status, reason), "422", "--docker", "started without it")
}

func TestAKeyFromTheSettingsPageReachesALiveSession(t *testing.T) {
	w := newWorld(t)
	models := filepath.Join(w.agent, "models.json")
	w.write(models, strings.Replace(w.read(models), `"apiKey":"test-key",`, "", 1))
	w.write(filepath.Join(w.agent, "settings.json"), "{}")
	s := w.serveWeb()
	address, settings := s.newSession(), s.find("/", `/p/\w+/settings/`)
	signedIn := make(chan struct{})
	go func() {
		defer close(signedIn)
		s.tryPost(settings+"login", "method", "api_key mock")
	}()
	s.post(settings+"answer", "id", s.find(settings, `name="id" value="(\w+)"`), "value", "a-key")
	<-signedIn
	page := s.follow(address)
	page(`mock/\w+\\" selected`)
	s.post(address+"send", "text", "hello")
	page(settledAs("done"))
}

func TestAPageDoesNotForkASessionOutOfItsSandbox(t *testing.T) {
	w := newWorld(t, aitest.Say("confined"))
	testenv.Need(t, "bwrap")
	w.run("wait", w.inBackground("--sandbox", "stay inside"))
	s := w.serveWeb()
	_, body := s.tryPost(s.listed("stay inside") + "fork")
	if wantAll(t, body, "would run without --sandbox"); len(w.sessions()) != 1 {
		t.Errorf("the session was forked: %v", w.sessions())
	}
}
