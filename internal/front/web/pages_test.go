package web

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/session"
)

func TestSessionsAreSearchedRenamedExportedAndDeleted(t *testing.T) {
	s := newSite(t)
	var long []string
	for i := range 300 {
		long = append(long, fmt.Sprintf("message %d of many.", i))
	}
	s.stored(payload, "short")
	address := s.stored(append(long, "the Needle")...)
	b := s.open("/")
	b.unharmed(".list")
	b.fill("[type=search]", "needle many")
	b.until("location.search && document.querySelectorAll('.list li').length === 1")
	b.sees(".list mark", "many")
	b.click(".more summary", "")
	b.fill(".more [name=name]", "Haystack")
	b.click(".list a.grow", "Haystack")
	b.sees("#settled", "the Needle")
	b.lacks("#settled", "message 100 ")
	b.click(".earlier", "")
	b.sees("#settled", "message 100 ")
	b.click(".earlier", "")
	b.until("document.querySelectorAll('.user, .assistant').length === 301 && !document.querySelector('.earlier')")

	_, page := s.get(address + "export")
	_, lines := s.get(address + "export?format=jsonl")
	wantIn(t, page, "<html", "Haystack", "the Needle")
	wantIn(t, lines, `{"type":"session"`, "the Needle")
	b.until("window.confirm = () => true")
	b.click(".more button", "Delete")
	b.leaves(address)
	b.lacks("body", "Haystack")
	b.until("window.confirm = () => true")
	b.click(".list .danger", "Delete")
	b.sees(".list", "No sessions here yet")
}

func TestSearchShowsWhatItFound(t *testing.T) {
	// The two İ are shorter in lower case, and the Ⱥ longer.
	got, ok := parseQuery("Needle here").find(t.Context(), session.Info{Text: "İİ Ⱥ the NEEDLE \xff here"})
	if want := (match{"İİ Ⱥ the ", "NEEDLE", " \ufffd here", false}); !ok || got != want {
		t.Errorf("found %+v, want %+v", got, want)
	}
}

func TestAnExportIsInertWithoutTheServer(t *testing.T) {
	s := newSite(t)
	_, page := s.get(s.stored(payload, payload) + "export")
	b := s.open("/")
	b.run(chromedp.Navigate("file:///" + strings.TrimPrefix(filepath.ToSlash(s.write("export.html", page)), "/")))
	b.unharmed(".user")
	b.unharmed(".assistant")
}

func TestTerminalSessionIsFollowedAndForked(t *testing.T) {
	s := newSite(t)
	terminal := s.terminal("typed in a terminal", "answered there")
	address := sessionURL(terminal.Path())
	b := s.open(address)
	must(terminal.AppendMessage(ai.NewUserMessage("typed later")))
	b.sees("#settled", "typed later")
	must(terminal.Append(&session.ModelChange{Provider: "lab", ModelID: "deep"}))
	b.until("document.querySelector('#choices [name=model]').value === 'lab/deep'")
	b.fill("#editor", "from the page")
	b.sees("#toast", "has this session open")
	b.click("#elsewhere button", "Fork")
	b.leaves(address)
	b.say("from the page", "done")
	wantIn(t, s.lastRequest(), "typed later")
	must(terminal.AppendMessage(ai.NewUserMessage("still mine")))
	if notices := terminal.Notices(); notices != nil {
		t.Errorf("the terminal was disturbed: %v", notices)
	}

	open := s.server.pool.Sessions() // The original may have been closed by now.
	fork := open[len(open)-1].Path()
	if !session.InUse(fork) {
		t.Error("the page does not hold its session")
	}
	s.post(sessionURL(fork)+"release", nil)
	eventually(t, "the release", func() bool { return !session.InUse(fork) })
	b.say("and back again", "and back again")
}

func TestFilesChangesAndWorktrees(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the payload is no file name on Windows")
	}
	s := newSite(t)
	s.write("src/a #1.go", "package cart\n")
	s.write(payload, "old\n")
	s.git("init", "-b", "main")
	s.git("add", ".")
	s.git("commit", "-m", "start")
	s.git("worktree", "add", "-b", "feature", "../shop-feature")
	s.write(payload, payload+"\n")
	s.write("../shop-feature/new.txt", "only in the feature\n")

	b := s.open(s.project() + "files/")
	b.unharmed(".files")
	b.click(".files a", "src/")
	b.click(".files a", "a #1.go")
	b.sees(".hl-keyword", "package")
	b.click("#sidebar a", "Changes")
	b.unharmed(".change b")
	b.unharmed(".change .added")
	b.click(".change a", "View")
	b.unharmed(".source")
	b.click("#sidebar a", "Changes")
	b.click(".worktrees a", "feature")
	b.sees(".change .added", "only in the feature")
	b.click("#new", "")
	b.say("!pwd", "shop-feature")
}

func TestSettings(t *testing.T) {
	s := newSite(t)
	s.write("../kit/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidy up\n---\nTidy.")
	b := s.open(s.project() + "settings/")
	b.choose("[name=method]", "api_key groq")
	b.click("#providers button", "Sign in")
	b.fill(".question [type=password]", "secret-typed")
	b.sees("#providers li", "Sign out")
	wantIn(t, s.read("../agent/auth.json"), "secret-typed")
	_, page := s.get(s.project() + "settings/")
	wantIn(t, page, "not secret-")
	b.until("window.confirm = () => true")
	b.click("#providers button", "Sign out")
	b.lacks("#providers", "Sign out")

	b.choose("#default-model", "lab/deep")
	b.until("document.querySelector('#default-model [selected]').value === 'lab/deep'")
	b.fill("#packages [placeholder]", filepath.Join(s.dir, "../kit"))
	b.click("#resources label", "tidy")
	b.until("[...document.querySelectorAll('#resources label')].some(e => e.textContent.includes('tidy') && !e.querySelector('[checked]'))")
	wantIn(t, s.read("../agent/settings.json"), `"deep"`, "-skills/tidy")
	b.click("#packages button", "Remove")
	b.lacks("#resources", "tidy")
	if _, err := os.Stat(filepath.Join(s.dir, "../kit")); err != nil {
		t.Error("removing a local package deleted its files")
	}
}

// tooSmall lists the controls on a page that a finger would miss.
const tooSmall = `[...document.querySelectorAll('button, select, summary, input:not([type=checkbox]), label.row, a:not(.skip)')]
	.filter(e => e.checkVisibility() && e.getBoundingClientRect().height < 43.5).map(e => e.outerHTML.slice(0, 100)).join('\n')`

func TestEveryPageFitsAPhoneAndItsFinger(t *testing.T) {
	s := newSite(t)
	s.git("init")
	s.write(strings.Repeat("a-long-folder/", 8)+"cart.go", "package cart\n")
	s.model.Plan(aitest.Call("bash", map[string]string{"command": "echo folded"}), aitest.Think("hmm", "the end"))
	address := s.stored(fmt.Sprintf("%0300d", 1), "```\n"+fmt.Sprintf("%0300d", 2)+"\n```")
	s.post(address+"send", url.Values{"text": {"go on"}})
	s.sees(address, "the end")
	b := s.open("/")
	b.run(chromedp.EmulateViewport(360, 700, chromedp.EmulateTouch, chromedp.EmulateMobile))
	defer b.run(chromedp.EmulateReset())
	check := func(path string) {
		b.until("[...document.querySelectorAll('html, main, .scroll')].every(e => e.scrollWidth <= 360)")
		if small := must(chromedp.Run(b.ctx, chromedp.Evaluate[string](tooSmall))); small != "" {
			t.Errorf("on %s, these are too small:\n%s", path, small)
		}
	}
	for path, shows := range map[string]string{
		"/": ".list", "/open": ".files", address: "#choices select", address + "tree": ".tree", address + "context": ".parts",
		s.project() + "settings/": ".list", s.project() + "files/": ".files", s.project() + "files/README.md": ".document",
	} {
		b.visit(path)
		b.sees(shows, "")
		check(path)
	}
	b.visit(address)
	b.until("getComputedStyle(document.querySelector('.tool:not([open]) > summary'), '::after').content !== 'none'")
	b.visit(s.project() + "changes")
	b.until("[...document.querySelectorAll('.file')].every(e => e.scrollWidth <= e.clientWidth && e.clientWidth > 280)")
	b.click(".menu", "")
	b.until("document.querySelector('#new').checkVisibility()")
	check("the changes and the menu")
}
