//go:build unix

package remote

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/dev/testenv"
)

type args = map[string]any

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for " + what)
		}
	}
}

// startSSHD starts a server on loopback, and returns the options with which ssh knows it as "box".
func startSSHD(t *testing.T) []string {
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	sshd, dir := testenv.Need(t, "sshd"), t.TempDir()
	if out, err := exec.Command(testenv.Need(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", dir+"/key").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	testenv.WriteFiles(t, dir, map[string]string{
		"server": fmt.Sprintf("ListenAddress %s\nHostKey %[2]s/key\nAuthorizedKeysFile %[2]s/key.pub\nPidFile none\nStrictModes no\nPermitUserRC no\nSetEnv HOME=%[2]s\n", address, dir),
		"client": fmt.Sprintf("HostName 127.0.0.1\nPort %d\nIdentityFile %[2]s/key\nIdentityAgent none\nUserKnownHostsFile %[2]s/known\nStrictHostKeyChecking accept-new\n", address.Port, dir),
	})
	// Debian's sshd needs this empty folder when root runs it, and only its service makes it.
	_ = os.Mkdir("/run/sshd", 0o755)
	if out, err := exec.Command(sshd, "-t", "-f", dir+"/server").CombinedOutput(); err != nil {
		testenv.Missing(t, "sshd cannot run: "+string(out))
	}
	server := exec.Command(sshd, "-D", "-e", "-f", dir+"/server")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	eventually(t, "sshd", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	return []string{"-F", dir + "/client"}
}

// A conversation has the extension loaded, and a local project and skill.
type conversation struct {
	*harness.Session
	t     *testing.T
	model *aitest.Provider
	local string
}

func start(t *testing.T, target Target, flags map[string]string) *conversation {
	c := &conversation{t: t, model: aitest.NewProvider(), local: t.TempDir()}
	t.Setenv("HOME", c.local)
	testenv.WriteFiles(t, c.local, map[string]string{"agent/skills/s/SKILL.md": "A local skill.", "project/f": "local"})
	var err error
	c.Session, err = harness.New(harness.Options{
		Dir: c.local + "/project", AgentDir: c.local + "/agent", Ephemeral: true, Provider: c.model, FixedModel: aitest.Model(), Flags: flags,
		Settings: `{"defaultTools": ["+grep", "+find", "+ls"]}`, Extensions: []harness.Extension{&Extension{Default: target}},
	})
	if err == nil {
		t.Cleanup(func() { c.Close(context.Background()) })
		err = c.Start(t.Context(), harness.Frontend{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// call has the model use a tool, and returns the result.
func (c *conversation) call(tool string, arguments args) string {
	c.t.Helper()
	c.model.Plan(aitest.Call(tool, arguments), aitest.Say("done"))
	if _, err := c.Prompt(c.t.Context(), "go"); err != nil {
		c.t.Fatal(err)
	}
	requests := c.model.Requests()
	messages := requests[len(requests)-1].Messages
	return messages[len(messages)-1].(*ai.ToolResultMessage).Content.Text()
}

func (c *conversation) want(tool string, arguments args, want string) {
	c.t.Helper()
	if got := c.call(tool, arguments); !strings.Contains(got, want) {
		c.t.Errorf("%s %.200v: got %.500q, want %q", tool, arguments, got, want)
	}
}

func TestEveryToolWorksOverSSH(t *testing.T) {
	there := t.TempDir() + "/it's there"
	testenv.WriteFiles(t, there, map[string]string{"f": "remote\r\n", ".gitignore": "skip\n", "skip/f": "changed"})
	c := start(t, Target{SSHOptions: startSSHD(t)}, map[string]string{"ssh": "box:" + there})

	c.want("read", args{"path": "f"}, "remote")
	c.want("edit", args{"path": "f", "edits": []args{{"oldText": "remote", "newText": "changed\nit"}}}, "1 edit")
	c.want("write", args{"path": "new/g", "content": "changed"}, "Wrote")
	c.want("grep", args{"pattern": "changed"}, "f:1: changed\nnew/g:1: changed")
	c.want("find", args{"pattern": "g"}, "new/g")
	c.want("ls", args{}, "new/\nskip/")
	c.want("bash", args{"command": "cat f -; echo ${SSH_CONNECTION%% *} $PI_MODEL >&2; exit 255"}, "changed\nit\n127.0.0.1 "+c.Model().ID+"\n\nCommand exited with code 255")
	c.want("bash", args{"command": "x=" + strings.Repeat("x", 200_000) + "; echo ${#x}"}, "200000")
	if message, err := c.Bash(t.Context(), "pwd", false, nil); err != nil || message.Output != there+"\n" {
		t.Errorf("a user's command: %+v, %v", message, err)
	}
	if system := ai.CurrentSystem(c.model.Requests()[0].Messages); !strings.Contains(fmt.Sprint(system), there) {
		t.Errorf("the prompt does not name the folder: %v", system)
	}

	c.want("bash", args{"command": "(until [ -e go ] || [ ! -d \"$PWD\" ]; do sleep 0.05; done; echo late && touch lived) & echo returned"}, "returned")
	testenv.WriteFiles(t, there, map[string]string{"go": ""})
	eventually(t, "the background job", func() bool { _, err := os.Stat(there + "/lived"); return err == nil })

	ctx, cancel := context.WithCancel(t.Context())
	message, err := c.Bash(ctx, "(trap '' TERM; sleep 100) & echo $!; wait", false, func(string) { cancel() })
	if err != nil || !message.Cancelled {
		t.Fatalf("an aborted command: %+v, %v", message, err)
	}
	pid, _ := strconv.Atoi(strings.Fields(message.Output)[0])
	eventually(t, "the end of the aborted command's child", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestNothingRunsLocallyWhenTheTargetIsOutOfReach(t *testing.T) {
	for want, target := range map[string]Target{
		"no route":         {Command: []string{"sh", "-c", "echo no route >&2; exit 255"}},
		"/no/such/folder":  {Command: []string{"env"}, Dir: "/no/such/folder"},
		"give one place":   {},
		"not name a host ": {SSH: "-oProxyCommand=x"},
	} {
		c := start(t, target, nil)
		c.want("bash", args{"command": "rm f"}, "builtin:remote did not load")
		// Going on without the extension must not bring the tools back to this machine.
		if _, err := c.Prompt(t.Context(), "/skip-broken"); err != nil {
			t.Fatal(err)
		}
		c.want("read", args{"path": "f"}, want)
		c.want("write", args{"path": "f", "content": ""}, want)
		c.want("bash", args{"command": "rm f"}, want)
		if data, _ := os.ReadFile(c.local + "/project/f"); string(data) != "local" {
			t.Errorf("the local file holds %q", data)
		}
	}
}

// The other side is a mount namespace in which the local folders are empty.
func TestSkillsAndFullOutputAreReadHere(t *testing.T) {
	bwrap := []string{testenv.Need(t, "bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", os.TempDir()}
	if exec.Command(bwrap[0], append(bwrap[1:], "true")...).Run() != nil {
		testenv.Missing(t, "bubblewrap cannot make namespaces here")
	}
	c := start(t, Target{Command: bwrap, Dir: "/"}, nil)
	c.want("read", args{"path": c.local + "/project/f"}, "no such file")
	c.want("read", args{"path": c.local + "/agent/skills/s/SKILL.md"}, "A local skill.")
	_, path, _ := strings.Cut(c.call("bash", args{"command": "seq 3000"}), "Full output: ")
	c.want("read", args{"path": strings.TrimSuffix(path, "]"), "limit": 2}, "1\n2\n")
}

func TestRoutes(t *testing.T) {
	docker, _ := Target{Docker: "box:/src"}.route("")
	if !slices.Equal(docker.argv, []string{"docker", "exec", "-i", "box", "sh"}) || docker.dir != "/src" {
		t.Errorf("got %+v", docker)
	}
	if ssh, _ := (Target{SSH: "me@[::1]:~/a:b"}).route(""); ssh.name != "me@::1" || ssh.dir != "~/a:b" {
		t.Errorf("got %+v", ssh)
	}
}

func TestTheHomeFolderIsTheOtherSides(t *testing.T) {
	there := t.TempDir()
	c := start(t, Target{Command: []string{"env", "HOME=" + there}, Dir: "/"}, nil)
	c.call("write", args{"path": "~/note", "content": "from afar"})
	c.want("bash", args{"command": "cat ~/note"}, "from afar")
}
