//go:build linux

package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/tools"
)

// A world is a scratch home and project. Each secret in it holds the word "leak".
type world struct {
	*tools.Set
	t          *testing.T
	root, home string
	config     Config
}

func newWorld(t *testing.T) *world {
	if err := exec.Command(testenv.Need(t, "bwrap"), "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true").Run(); err != nil {
		testenv.Missing(t, "bubblewrap cannot make namespaces here")
	}
	root := fspath.Real(t.TempDir())
	w := &world{t: t, root: root, home: root + "/home", config: Config{Dir: root + "/project", AgentDir: root + "/home/.pi/agent"}}
	t.Setenv("HOME", w.home)
	t.Setenv("XDG_CACHE_HOME", w.home+"/.cache")
	testenv.WriteFiles(t, root, map[string]string{
		"project/file": "text\n", "home/notes": "notes", "home/.ssh/id": "leak", "home/dotfiles/auth": "leak",
		"home/.pi/agent/models.json": `{"apiKey": "${ODD_NAME}", "x": "leak"}`, "home/.pi/agent/skills/s/SKILL.md": "skill",
		"home/.gitconfig": "[user]\nname = t\nemail = t@example.invalid\n",
	})
	w.host("ln -s ~/dotfiles/auth ~/.pi/agent/auth.json; ln -s ~/.ssh/id secret-link; ln -s ~/notes notes-link")
	return w
}

func (w *world) start() *Sandbox {
	w.t.Helper()
	s, err := New(w.t.Context(), w.config)
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(s.Close)
	options := tools.Options{Dir: w.config.Dir}
	s.Configure(&options)
	w.Set = tools.New(options)
	return s
}

// host runs a script outside the sandbox.
func (w *world) host(script string) string {
	w.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = w.config.Dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v: %s", script, err, out)
	}
	return string(out)
}

func (w *world) call(tool agent.Tool, pairs ...string) (text string, ok bool) {
	args := map[string]string{}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		args[pairs[0]] = pairs[1]
	}
	result, err := tool.Execute(w.t.Context(), agent.Call{Arguments: jsonx.Must(args)})
	if err != nil {
		return err.Error(), false
	}
	return result.Content.Text(), !result.IsError
}

func (w *world) allows(scripts ...string) {
	w.t.Helper()
	for _, script := range scripts {
		if text, ok := w.call(w.Bash(), "command", script); !ok {
			w.t.Errorf("%s: %s", script, text)
		}
	}
}

func (w *world) blocks(scripts ...string) {
	w.t.Helper()
	for _, script := range scripts {
		if text, ok := w.call(w.Bash(), "command", script); ok {
			w.t.Errorf("%s went through: %s", script, text)
		}
	}
}

func TestWritesStayInTheProjectAndThePrivateTemp(t *testing.T) {
	w := newWorld(t)
	s := w.start()
	w.allows("touch new", "echo kept > $TMPDIR/tau-note", "grep kept /tmp/tau-note", "cat ~/notes ~/.pi/agent/skills/s/SKILL.md")
	w.blocks("touch ~/new", "touch ../new", "echo >> notes-link", "ln ~/notes hard", "touch ~/.pi/agent/new", "touch ~/.pi/agent/skills/new",
		"mkdir .pi/extensions", "mv .pi x", "umount .pi")
	for path, want := range map[string]bool{"sub/new": true, "/tmp/tau-note": true, "~/new": false, "notes-link": false, ".pi/SYSTEM.md": false} {
		if text, ok := w.call(w.Write(), "path", path, "content", "x"); ok != want {
			t.Errorf("write %s: %s", path, text)
		}
	}
	if message, err := w.RunCommand(t.Context(), "touch ~/new", nil); err != nil || *message.ExitCode == 0 {
		t.Errorf("a user's command: %+v, %v", message, err)
	}
	s.Close()
	if got := w.host("ls -A . ~; cat ~/notes"); strings.Count(got, "new") != 1 || strings.Count(got, ".pi") != 1 || strings.Contains(got, ".git\n") || !strings.HasSuffix(got, "\nnotes") || exists("/tmp/tau-note") || exists(s.private+"/tmp") {
		t.Errorf("afterwards:\n%s", got)
	}
}

func TestSecretsAreOutOfSight(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"OPENAI_API_KEY", "GH_TOKEN", "PGPASSWORD", "ODD_NAME"} {
		t.Setenv(name, "leak")
	}
	t.Setenv("DATABASE_URL", "postgres://user:leak@host/db")
	t.Setenv("GIT_AUTHOR_NAME", "plain")
	t.Setenv("WANTED_KEY", "plain")
	w.config.Env = []string{"WANTED_KEY"}
	w.start()

	seen, _ := w.call(w.Bash(), "command", "env; cat /proc/*/environ secret-link ~/.pi/agent/*.json ~/dotfiles/auth; grep -r leak ~")
	for _, path := range []string{"secret-link", "~/.ssh/id", "~/.pi/agent/auth.json", "~/dotfiles/auth", "/proc/self/environ"} {
		text, _ := w.call(w.Read(), "path", path)
		seen += text
	}
	found, _ := w.call(w.Grep(), "pattern", "leak|notes", "path", w.home)
	if strings.Contains(seen, "leak") || found != "notes:1: notes" {
		t.Errorf("seen: %s\nfound: %s", seen, found)
	}
	w.allows(`[ "$GIT_AUTHOR_NAME $WANTED_KEY" = "plain plain" ]`)
}

func TestGitCanCommitButNotBeRigged(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.host("git init -q --template=; git config core.hooksPath .husky/_; mkdir -p .husky/_ sub/.pi .git/modules; touch .husky/pre-commit script" +
		"; ln -s ../../script .husky/_/post-commit; git init -q --separate-git-dir .git/modules/lib lib; git init -q nested; touch team; git config include.path ../team")
	w.start()
	w.allows("git add file && git commit -qnm one && git checkout -qb topic")
	w.blocks("git config core.pager x", "touch .git/hooks/pre-commit", "mv .git x", "mv .git/hooks .git/x", "echo x > .git/commondir",
		"echo >> .husky/pre-commit", "echo >> script", "echo >> team", "touch sub/.pi/x", "git -C nested config a.b c", "git -C lib config a.b c", "mv .git/modules .git/x", "echo > lib/.git")
	if _, ok := w.call(w.Write(), "path", ".git/commondir", "content", "x"); ok {
		t.Error("write made commondir")
	}
	if got := w.host("git log --format=%s"); got != "one\n" {
		t.Errorf("log: %s", got)
	}
}

func TestProtectedPathsCannotBeMovedWithTheirFolders(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.host("git init -q; git config core.hooksPath scripts/hooks; mkdir -p scripts ext/gate .pi/extensions conf; touch conf/key ext/gate/index.ts .pi/extensions/a.ts")
	w.config.Code = []string{w.config.Dir + "/ext/gate/index.ts", w.config.Dir + "/.pi/extensions/a.ts"}
	w.config.Hidden = []string{"conf/key"}
	w.start()
	w.allows("touch scripts/build ext/gate/notes")
	w.blocks("mv conf x", "mv ext x", "mv ext/gate ext/x", "mv scripts x", "mkdir scripts/hooks", "touch .pi/extensions/b.ts")
	if text, _ := w.call(w.Write(), "path", ".pi/x", "content", ""); text != "cannot write .pi/x: read-only file system" {
		t.Errorf("the model is told %q", text)
	}
}

func TestWhatTheUserMakesMeanwhileIsKeptAndProtected(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.host("git init -q")
	w.start()
	w.host("git config extensions.worktreeConfig true; git config --worktree a.b mine")
	w.allows("true")
	w.blocks("git config --worktree a.b other")
	if got := w.host("git config a.b"); got != "mine\n" {
		t.Errorf("the setting is %q", got)
	}
}

func TestInPartOfARepository(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.host("git init -q; echo built > .gitignore; mkdir part; echo text | tee part/built part/source; git add .; git commit -qm one; git worktree add -q ../linked")
	repository := w.config.Dir
	w.config.Dir += "/part"
	w.start()
	if found, _ := w.call(w.Grep(), "pattern", "text"); found != "source:1: text" {
		t.Errorf("found %q", found)
	}
	w.blocks("touch ../new")

	for _, w.config.Dir = range []string{repository + "/part", w.root + "/linked"} {
		w.start()
		w.allows("echo >> new && git add new && git commit -qm more")
		w.blocks("git config a.b c", "touch "+repository+"/.git/hooks/pre-commit")
	}
}

func TestNetworkAndSockets(t *testing.T) {
	testenv.Need(t, "bash")
	w := newWorld(t)
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	socket, err := net.Listen("unix", w.home+"/s")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	connect := fmt.Sprintf("exec 3<>/dev/tcp/127.0.0.1/%d", server.Addr().(*net.TCPAddr).Port)

	w.start()
	w.blocks(connect, "test -S ~/s")
	w.config.Network = true
	w.start()
	w.allows(connect)
	w.blocks("test -S ~/s")
}

func TestSettingsAndFullOutput(t *testing.T) {
	w := newWorld(t)
	w.config.Settings = Settings{Writable: []string{"~/dotfiles"}, Hidden: []string{"file"}, Readable: []string{"~/.ssh"}}
	w.start()
	w.allows("touch ~/dotfiles/new", "cat ~/.ssh/id")
	w.blocks("grep text file", "grep leak ~/dotfiles/auth")

	text, _ := w.call(w.Bash(), "command", "seq 3000")
	_, path, _ := strings.Cut(strings.TrimSuffix(text, "]"), "Full output: ")
	if text, _ := w.call(w.Read(), "path", path); !strings.HasPrefix(text, "1\n2\n") {
		t.Errorf("reading %s: %.100s", path, text)
	}
}

func TestOneSandboxEndingLeavesAnotherWhole(t *testing.T) {
	w := newWorld(t)
	first := w.start()
	w.start()
	first.Close()
	w.blocks("mkdir -p .pi/extensions")
}

func TestRefusesWhatItCannotEnforce(t *testing.T) {
	w := newWorld(t)
	refuses := func(config Config, want string) {
		t.Helper()
		if s, err := New(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, %v; want %q", s, err, want)
		}
	}
	refuses(Config{Dir: w.root, AgentDir: w.config.AgentDir}, "home folder")
	refuses(Config{Dir: w.config.AgentDir + "/skills", AgentDir: w.config.AgentDir}, "hides")
	refuses(Config{Dir: w.config.Dir, Settings: Settings{Hidden: []string{"*.pem"}}}, "pattern *.pem")
	w.host("mkdir elsewhere; ln -s elsewhere .pi")
	refuses(w.config, "symbolic link")
	w.host("rm .pi")

	t.Setenv("PATH", w.root)
	refuses(w.config, "install the bubblewrap package")
	if err := os.WriteFile(filepath.Join(w.root, "bwrap"), []byte("#!/bin/sh\necho no namespaces >&2; exit 1"), 0o777); err != nil {
		t.Fatal(err)
	}
	refuses(w.config, "no namespaces")
}

func TestAWorktreeThatIsMadeDuringACommandCannotBeRedirected(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t)
	w.host("git init -q; git commit -q --allow-empty -m one; mkdir -p .pi/tau-worktrees; touch .pi/kept")
	w.start()
	made := make(chan struct{})
	go func() {
		defer close(made)
		w.host("until test -e begun; do sleep 0.05; done; git worktree add -q .pi/tau-worktrees/a; touch made")
	}()
	w.blocks("touch begun; until test -e made; do sleep 0.05; done; cd .git/worktrees/a; echo /elsewhere > commondir; echo > config.worktree")
	<-made
	w.blocks("echo > .git/worktrees/a/config.worktree")
	if got := w.host("cd .git/worktrees/a; cat commondir; test ! -e config.worktree || echo there"); got != "../..\n" {
		t.Errorf("got %q", got)
	}
}
