package web

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/tau/tau/internal/front/web/project"
	"github.com/tau/tau/session"
)

func TestGuard(t *testing.T) {
	s := newSite(t)
	for _, test := range []struct {
		method, header, value string
		want                  int
	}{
		{"GET", "Host", "localhost:9", http.StatusOK},
		{"GET", "Host", "[::1]:9", http.StatusOK},
		{"GET", "Host", "rebound.invalid", http.StatusMisdirectedRequest},
		{"GET", "Host", "localhost.rebound.invalid", http.StatusMisdirectedRequest},
		{"GET", "Cookie", cookieName(s.listener.Addr().String()) + "=" + s.server.guard.token, http.StatusUnauthorized},
		{"GET", "Cookie", "", http.StatusUnauthorized},
		{"GET", "Cookie", cookieName(s.listener.Addr().String()) + "=" + s.server.guard.browserCookie, http.StatusUnauthorized},
		{"POST", "Origin", "http://127.0.0.1:9", http.StatusForbidden},
		{"POST", "Origin", "null", http.StatusForbidden},
		{"POST", "Sec-Fetch-Site", "same-site", http.StatusForbidden},
		{"POST", "Origin", s.url, http.StatusMethodNotAllowed},
	} {
		request := must(http.NewRequest(test.method, s.url, nil))
		if test.header == "Host" {
			request.Host = test.value
		}
		request.AddCookie(&http.Cookie{Name: cookieName(request.Host), Value: s.server.guard.key})
		request.Header.Set(test.header, test.value)
		response, err := http.DefaultClient.Do(request)
		must(0, err)
		response.Body.Close()
		if response.StatusCode != test.want || response.Header.Get("Content-Security-Policy") == "" {
			t.Errorf("%+v: status %d", test, response.StatusCode)
		}
	}
}

func TestLaunchTokenWorksOnce(t *testing.T) {
	s := newSite(t)
	s.client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for _, want := range []int{http.StatusSeeOther, http.StatusUnauthorized} {
		if status, _ := s.get(s.server.LaunchPath()); status != want {
			t.Errorf("status %d, want %d", status, want)
		}
	}
}

func TestLargeRequestsAreRefused(t *testing.T) {
	s := newSite(t)
	address := s.stored("hello")
	if status, body := s.post(address+"rename", url.Values{"name": {strings.Repeat("x", maxForm)}}); status != http.StatusRequestEntityTooLarge {
		t.Errorf("status %d: %s", status, body)
	}
	if status, body := s.post(address+"send", url.Values{"text": {strings.Repeat("x", maxForm)}}); status != http.StatusOK {
		t.Errorf("a long message got status %d: %s", status, body)
	}
}

func TestFilesComeOnlyFromTheProject(t *testing.T) {
	s := newSite(t)
	outside := s.write("../outside.txt", "secret-outside")
	s.write("../agent/auth.json", `{"groq":{"type":"api_key","key":"secret-saved"}}`)
	for link, target := range map[string]string{"out": outside, "up": "..", "in": filepath.Join(s.dir, "README.md")} {
		if err := os.Symlink(target, filepath.Join(s.dir, link)); err != nil {
			t.Skip("there are no symbolic links here:", err)
		}
	}
	// A session in the home folder makes that a project, with the keys inside it.
	home := filepath.Dir(s.dir)
	atHome := must(s.terminal("hello").Copy(session.Options{CWD: home, Dir: filepath.Join(s.agentDir, "sessions", "home")}))
	defer atHome.Close()
	files := s.project() + "files/"
	for path, want := range map[string]int{
		files + "in": 200, files + "out": 403, files + "up/outside.txt": 403, files + "..%2Foutside.txt": 403, files + "absent": 404,
		place(s.dir).RawURL("in"): 200, place(s.dir).RawURL("out"): 403, place(home).RawURL("agent/auth.json"): 403,
		place(home).FileURL("shop/README.md"): 200, place(home).FileURL("agent/auth.json"): 403, place(home).FileURL("shop/up/agent/models.json"): 403,
		place(filepath.Dir(home)).FileURL(): 404,
	} {
		if status, body := s.get(path); status != want || strings.Contains(body, "secret-") {
			t.Errorf("%s: status %d, want %d", path, status, want)
		}
	}
	s.git("init", "..")
	s.git("add", "../agent/auth.json", "README.md")
	_, page := s.get(place(home).URL() + "changes")
	wantIn(t, page, "+# Shop", "not secret-saved", "not secret-in-models")
	_, page = s.get(place(home).URL() + "diff?file=agent/auth.json")
	wantIn(t, page, "not secret-saved")
}

func TestTheBrowserKeepsOthersOut(t *testing.T) {
	s := newSite(t)
	address := s.stored("private words")
	b := s.open(address)
	b.until("!location.search && !document.cookie")
	b.until("document.body.append(Object.assign(document.createElement('script'), {text: 'window.hacked = 1'})) || !window.hacked")

	// Another port is the same site, so the browser sends the cookie along.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method="post" action="%s"><button>Go</button></form>`, s.url+address+"delete")
	}))
	defer other.Close()
	b.run(chromedp.Navigate(other.URL))
	b.click("button", "Go")
	b.sees("body", "no requests from other sites")
	s.mustGet(address, "private words")

	must(chromedp.Call(b.ctx, network.ClearBrowserCookies, cdp.Empty{}))
	b.visit(address)
	b.sees("#problem", "with its token")
	b.until("getComputedStyle(document.querySelector('main')).textAlign === 'center'")
}

func TestWhatTheBrowserSendsToAnotherPortOpensNothing(t *testing.T) {
	s := newSite(t)
	address := s.stored("private words")
	b := s.open(address)
	b.sees("#settled", "private words")
	leaked := make(chan http.Header, 10)
	devServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		leaked <- r.Header
		fmt.Fprint(w, "<!doctype html>an app")
	}))
	defer devServer.Close()
	b.run(chromedp.Navigate(devServer.URL))
	b.until("localStorage.length === 0")
	header := <-leaked
	wantIn(t, header.Get("Cookie"), cookieName(s.listener.Addr().String()), "not "+s.server.guard.key)

	s.client = http.DefaultClient
	for _, header := range []http.Header{header, {"Cookie": header["Cookie"]}} {
		for route, method := range map[string]string{"/": "GET", address: "GET", address + "export": "GET", address + "send?text=hi": "POST"} {
			request := must(http.NewRequest(method, s.url+route, nil))
			request.Header = header
			status, body := s.do(request)
			if wantIn(t, body, "not private words", "not "+s.server.guard.key); method == "POST" && status != http.StatusUnauthorized {
				t.Errorf("%s: status %d", route, status)
			}
		}
	}
}

func TestKeysStayPrivateWhateverTheirFolderIsCalled(t *testing.T) {
	s := newSite(t)
	private := filepath.Dir(s.write("../agent[1]/note", ""))
	if err := os.Symlink(s.write("dotfiles/keys", "secret"), filepath.Join(private, "auth.json")); err != nil {
		t.Skip("there are no symbolic links here:", err)
	}
	if _, _, err := (project.Project{Dir: s.dir, Private: private}).Open("dotfiles/keys"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("opening the keys gave %v", err)
	}
}

func TestAPackagesTokenStaysOffThePage(t *testing.T) {
	s := newSite(t)
	s.write("../agent/settings.json", `{"packages":["https://me:secret-token@git.invalid/me/kit"]}`)
	_, page := s.get(s.project() + "settings/")
	wantIn(t, page, "https://…@git.invalid/me/kit", "not secret-")
	s.post(s.project()+"settings/packages", url.Values{"do": {"remove"}, "source": {"https://…@git.invalid/me/kit"}})
	wantIn(t, s.read("../agent/settings.json"), "not git.invalid")
}
