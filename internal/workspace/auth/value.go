package auth

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/tau/tau/internal/base/environ"
)

// commandTimeout leaves time to unlock a password manager.
const commandTimeout = time.Minute

// Value resolves a configured value. "!command" is that command's output. In
// other text, $NAME and ${NAME} are variables of env;
// $$ is a dollar sign and $! an exclamation mark.
func Value(ctx context.Context, text string, env *environ.Env) (string, error) {
	if command, ok := strings.CutPrefix(text, "!"); ok {
		return output(ctx, command, env)
	}
	return expand(text, env)
}

// Variables returns the names of the variables that fill in a configured value. A command has none.
func Variables(text string) (names []string) {
	if strings.HasPrefix(text, "!") {
		return nil
	}
	for _, rest := range strings.Split(strings.ReplaceAll(text, "$$", " "), "$")[1:] {
		if name, _ := cutName(rest); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// resolvable reports whether text has a value, as far as is known without running anything.
func resolvable(text string, env *environ.Env) bool {
	if strings.HasPrefix(text, "!") {
		return true
	}
	value, err := expand(text, env)
	return err == nil && value != ""
}

// withSaved returns env with the variables that were saved with a credential. An empty one hides nothing.
func withSaved(env *environ.Env, saved map[string]string) *environ.Env {
	saved = maps.Clone(saved)
	maps.DeleteFunc(saved, func(_, value string) bool { return value == "" })
	return env.With(saved)
}

// expand differs from [os.Expand] in keeping a dollar sign that starts no name, as in a password.
func expand(text string, env *environ.Env) (string, error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String(), nil
		}
		name, after := cutName(rest)
		switch {
		case strings.HasPrefix(rest, "$"), strings.HasPrefix(rest, "!"):
			out.WriteByte(rest[0])
			text = rest[1:]
		case name == "":
			out.WriteByte('$')
			text = rest
		case env.Get(name) == "":
			return "", unsetError(name, out.Len() == 0 && after == "")
		default:
			out.WriteString(env.Get(name))
			text = after
		}
	}
}

// unsetError keeps quiet about a name that may be the tail of a literal secret.
func unsetError(name string, alone bool) error {
	if alone || name == strings.ToUpper(name) {
		return fmt.Errorf("the environment variable %s is not set", name)
	}
	return errors.New("it names an environment variable that is not set (write $$ for a dollar sign)")
}

// cutName cuts NAME or {NAME} from the start of text.
func cutName(text string) (name, rest string) {
	inner, braced := strings.CutPrefix(text, "{")
	rest = strings.TrimLeftFunc(inner, func(r rune) bool {
		return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	})
	name = inner[:len(inner)-len(rest)]
	closed := true
	if braced {
		rest, closed = strings.CutPrefix(rest, "}")
	}
	if name == "" || name[0] <= '9' || !closed {
		return "", text
	}
	return name, rest
}

// output runs a command. Its errors quote neither the command nor what it printed.
func output(ctx context.Context, command string, env *environ.Env) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, commandTimeout, fmt.Errorf("no result after %s", commandTimeout))
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, "cmd", "/C", command)
	}
	cmd.Env = env.All()
	// Password managers start agents that keep the pipe open.
	cmd.WaitDelay = 200 * time.Millisecond
	printed, err := cmd.Output()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("its command failed: %w", err)
	}
	value := strings.TrimSpace(string(printed))
	if value == "" {
		return "", errors.New("its command printed nothing")
	}
	return value, nil
}
