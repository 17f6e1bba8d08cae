package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/isolate/shellfs"
	"github.com/tau/tau/tools"
)

// stopTime is how long the other side has to end a command before its connection is cut.
const stopTime = 2 * time.Second

// A machine is a target that has been reached.
type machine struct {
	route
	home  string
	files *shellfs.Files
	// private is a local folder for ssh's shared connection and for the full output of commands.
	private string
	// life ends when the machine is closed.
	life context.Context
	end  context.CancelFunc
}

func connect(ctx context.Context, target Target) (*machine, error) {
	private, err := scratch.Mkdir("remote")
	if err != nil {
		return nil, err
	}
	m := &machine{private: private}
	m.files = shellfs.New(m.launch)
	m.life, m.end = context.WithCancel(context.Background())
	if m.route, err = target.route(m.controlPath()); err == nil {
		if m.dir, m.home, err = m.findFolders(ctx); err != nil {
			err = fmt.Errorf("cannot work on %s: %w", m.name, err)
		}
	}
	if err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

// controlPath returns where ssh can put a socket, or "". It adds 17 characters
// to the path at first, and macOS allows 104.
func (m *machine) controlPath() string {
	if path := filepath.Join(m.private, "ssh"); len(path)+17 < 104 && !strings.Contains(path, "%") {
		return path
	}
	return ""
}

func (m *machine) launch() (*exec.Cmd, error) { return exec.Command(m.argv[0], m.argv[1:]...), nil }

// findFolders returns the absolute paths of the working directory and the home folder.
func (m *machine) findFolders(ctx context.Context) (dir, home string, err error) {
	conn, err := shellfs.Dial(ctx, m.launch)
	if err != nil {
		return "", "", err
	}
	defer conn.Close()
	dir = proc.Quote("./" + m.dir)
	if rest, ok := strings.CutPrefix(m.dir+"/", "~/"); ok {
		dir = `"$HOME"/` + proc.Quote(rest)
	} else if strings.HasPrefix(m.dir, "/") {
		dir = proc.Quote(m.dir)
	}
	reply := conn.Ask(ctx, "cd "+dir+` && printf '%s\0' "$HOME" && pwd`)
	output, err := io.ReadAll(reply)
	if err == nil && reply.Code != 0 {
		err = errors.New(strings.TrimSpace(string(output)))
	}
	home, dir, _ = strings.Cut(strings.TrimSuffix(string(output), "\n"), "\x00")
	return dir, home, err
}

// commandScript runs a command on the other side. No signal crosses ssh or
// docker exec, so a watcher kills the process group when the input ends, as it
// does on an abort or a lost connection. Its arguments are the folder, changes
// to the environment, and the command.
const commandScript = `exec 3<&0
(read -r line <&3; trap '' TERM; kill -s TERM -- -$$; sleep 1; kill -s KILL -- -$$) >/dev/null 2>&1 &
watcher=$!
printf %%s %[3]s | (cd %[1]s && %[2]s exec "$(command -v bash || echo sh)" -c '` + proc.EvalStdin + `') 3<&-
code=$?
kill $watcher
(exit $code)`

// Exec implements [tools.Shell].
func (m *machine) Exec(ctx context.Context, command tools.Command) (int, error) {
	if strings.ContainsRune(command.Script, 0) {
		return 0, proc.ErrNUL
	}
	conn, err := shellfs.Dial(ctx, m.launch)
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() {
		conn.EndInput()
		time.AfterFunc(stopTime, conn.Close)
	})()
	script := fmt.Sprintf(commandScript, proc.Quote(command.Dir), environmentScript(command.Env), proc.Quote(command.Script))
	reply := conn.Ask(m.life, script)
	if _, err := io.Copy(command.Output, reply); err != nil || ctx.Err() != nil {
		conn.Close()
		return 0, cmp.Or(context.Cause(ctx), err)
	}
	// What the command left in the background may go on writing.
	go conn.Drain(m.life)
	return reply.Code, nil
}

func environmentScript(changes []string) (script string) {
	for _, change := range changes {
		if strings.Contains(change, "=") {
			script += "export " + proc.Quote(change) + " && "
		} else {
			script += "unset " + proc.Quote(change) + " && "
		}
	}
	return script
}

func (m *machine) close() {
	m.end()
	m.files.Close()
	if socket := m.controlPath(); slices.Contains(m.argv, socket) {
		// If this fails, there is no shared connection, or it ends by itself in a minute.
		_ = exec.Command("ssh", "-F", os.DevNull, "-S", socket, "-O", "exit", "--", m.name).Run()
	}
	os.Remove(m.private) // saved output and logs keep it there until they are swept away
}
