package web

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

func numberedLines(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "line %d of a long file, ending here\n", i+1)
	}
	return text.String()
}

func TestEveryChangeIsListedWithItsCounts(t *testing.T) {
	s := newSite(t)
	s.write("moved.txt", numberedLines(20))
	s.write("z/old.txt", "it stays in its folder\n")
	s.write("gone.txt", "-- a\n-- b\n")
	s.git("init")
	s.git("add", ".")
	s.git("commit", "-m", "start")
	s.write("a-huge.log", numberedLines(90_000))
	s.write("README.md", "# Store\n++ more\n")
	s.write("z/new \"é\".txt", "fresh\n")
	s.write("logo.png", pngOf(3))
	s.git("init", "inner")
	must(0, os.Remove(filepath.Join(s.dir, "gone.txt")))
	must(0, os.Rename(filepath.Join(s.dir, "moved.txt"), filepath.Join(s.dir, "z/there.txt")))
	s.git("mv", "z/old.txt", "z/young.txt")
	index := s.read(".git/index")

	b := s.open(s.project() + "changes")
	b.until(`[...document.querySelectorAll('.change summary')].map(e => e.textContent.replace('View', '').replace(/\s+/g, ' ').trim()).join('|') === %s`,
		`modified README.md +2 −1|added a-huge.log +90000|deleted gone.txt −2|added logo.png not text|added z/new "é".txt +1|`+
			`renamed moved.txt → z/there.txt|renamed z/old.txt → young.txt|added inner/ not text`)
	b.sees(".total", "8 files +90003 −3")
	b.sees(".change[open]", "+fresh")
	b.lacks(".change", "line 1 of")
	b.click(".change:not([open]) summary", "a-huge.log")
	b.sees(".change[open]", "+line 1999 of")
	b.click(".rest", "88001 lines")
	b.sees(".change", "+line 2000 of")
	if s.read(".git/index") != index {
		t.Error("looking changed the index")
	}
}

func TestChangesOfASubfolderComeInPages(t *testing.T) {
	s := newSite(t)
	s.git("init", "..")
	for i := range changesInPage {
		s.write(fmt.Sprintf("f%03d", i), "x\n")
	}
	_, first := s.get(s.project() + "changes")
	wantIn(t, first, "501 files", "README.md", "?skip=500", "not f499", "not shop/f0")
	_, second := s.get(s.project() + "changes?skip=500")
	wantIn(t, second, "f499", "not f498", "not ?skip")
}

func TestLargeFilesImagesAndMarkdown(t *testing.T) {
	s := newSite(t)
	log := numberedLines(200_000)
	s.write("big é.log", log)
	s.write("photo.png", pngOf(5)+strings.Repeat("\x00", 4<<20))
	s.write("README.md", "# Shop\n\n"+payload)
	b := s.open(place(s.dir).FileURL("big é.log"))
	b.until("document.querySelectorAll('.line').length === 2000")
	b.click("[title='Next page']", "")
	b.sees(".line[data-number='2001']", "line 2001 of")
	b.click("[title='Last page']", "")
	b.sees(".line[data-number='200000']", "line 200000 of")

	downloads := t.TempDir()
	must(chromedp.Call(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}))
	b.click("[download]", "")
	eventually(t, "the download", func() bool {
		data, _ := os.ReadFile(filepath.Join(downloads, "big é.log"))
		return string(data) == log
	})
	b.visit(s.stored("hello"))
	b.fill("#editor", "/export")
	eventually(t, "the export", func() bool { return len(must(filepath.Glob(filepath.Join(downloads, "*.html")))) == 1 })
	b.sees("#settled", "hello")

	b.visit(place(s.dir).FileURL("photo.png"))
	b.until("document.querySelector('.whole').naturalWidth === 5")
	b.visit(place(s.dir).FileURL("README.md"))
	b.sees(".document h1", "Shop")
	b.unharmed(".document")
	b.click(".tabs a", "Source")
	b.sees(".source", "# Shop")
}

func TestThePagesOfAFileAddUpToIt(t *testing.T) {
	s := newSite(t)
	text := "short\n" + strings.Repeat("語é", 100_000) + "\n" + numberedLines(4500) + "no end"
	s.write("odd.txt", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	var whole string
	for number, more := 1, true; more; number++ {
		file := must(s.server.project(place(s.dir)).Read(t.Context(), "odd.txt", number))
		if file.FirstLine != strings.Count(whole, "\n")+1 || len(file.Text) > maxHighlighted {
			t.Errorf("page %d begins at line %d and has %d bytes", number, file.FirstLine, len(file.Text))
		}
		whole, more = whole+file.Text, file.More
	}
	if whole != text {
		t.Error("the pages differ from the file")
	}
}

func TestProblemsAreProperPages(t *testing.T) {
	s := newSite(t)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(s.dir))
	s.git("version")
	gone := s.server.library.admit(filepath.Join(s.dir, "gone"))
	for path, want := range map[string]string{
		s.project() + "files/absent.go": "There is nothing at ~", s.project() + "files/README.md/x": "Nothing is here",
		s.project() + "changes": "shop is not in a git repository", "/nowhere": "That page was not found.", "/s/0/": "This session was not found.",
		gone.URL() + "changes": "moved or deleted", gone.FileURL(): "moved or deleted",
	} {
		_, page := s.get(path)
		wantIn(t, page, "app.css", want, "not no such file", "not fatal", "not lstat")
	}
}

func TestAFolderWithoutSessionsOpens(t *testing.T) {
	s := newSite(t)
	s.write("../garden/plan.txt", "")
	b := s.open("/")
	b.click("#sidebar a", "Open another folder")
	b.fill("[name=path]", "~/gaden")
	b.sees("#toast", "nothing at ~")
	b.click(".files a", "garden")
	b.until("document.querySelector('[name=path]').value.endsWith('garden')")
	b.click(".path button", "Open")
	b.sees(".place", "garden")
	b.click("#new", "")
	b.say("!ls", "plan.txt")
}

func TestForksAreToldApartAndSearchFindsPhrasesAndOutput(t *testing.T) {
	s := newSite(t)
	store := s.terminal("fix the cart", "the total\nis wrong")
	must(store.AppendMessage(&ai.ToolResultMessage{ToolName: "bash", Content: ai.TextContents("panic: ECONNRESET")}))
	must(store.AppendMessage(&ai.BashMessage{Command: "make lint", Output: "unused variable"}))
	s.stored("wrong is the total", "so it is")
	for query, want := range map[string][]string{
		`"Total is wrong"`: {"<mark>total is wrong</mark>", "not so it is"}, "“is the total”": {"<mark>is the total</mark>", "not <mark>total"},
		"econnreset": {"<mark>ECONNRESET</mark>"}, "unused lint": {"<mark>lint</mark>"}, `"wrong total"`: {"No session mentions"},
	} {
		_, page := s.get("/?q=" + url.QueryEscape(query))
		wantIn(t, page, want...)
	}
	_, page := s.get("/?q=total+is+wrong")
	if exact, scattered := strings.Index(page, "<mark>total is wrong"), strings.Index(page, "<mark>total</mark>"); exact < 0 || exact > scattered {
		t.Error("the session with the phrase is not the first")
	}

	eventually(t, "a later millisecond", func() bool { return ai.Now() > store.Leaf().Time().UnixMilli() })
	fork := must(store.Fork(store.Leaf().ID(), session.Options{Dir: filepath.Dir(store.Path())}))
	defer fork.Close()
	eventually(t, "a later millisecond", func() bool { return ai.Now() > fork.Header().Created().UnixMilli() })
	must(fork.AppendMessage(ai.NewUserMessage("try rounding")))
	b := s.open("/")
	b.until("/^try rounding.*fork of “fix the cart”/s.test(document.querySelector('.list li').textContent.trim())")
	b.click("#recent a:has([aria-label=Fork])", "try rounding")
	b.sees("#heading", "try rounding")
}
