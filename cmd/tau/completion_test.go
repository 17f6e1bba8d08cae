package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestBashCompletes(t *testing.T) {
	bash, w := testenv.Need(t, "bash"), newWorld(t)
	script := w.run("completion", "bash").stdout
	for line, want := range map[string]string{
		"tau rep": "replay", "tau --thinking m": "minimal medium max", "tau -p --no-se": "--no-session", "tau lock --c": "--check",
		"tau mcp l": "list login logout", "tau config d": "disable", "tau docs sdk-g": "sdk-go", "tau mcp add l": "",
	} {
		ask := "COMP_WORDS=(" + line + `); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _tau; echo "${COMPREPLY[@]}"`
		if got, err := exec.Command(bash, "--norc", "-c", script+ask).CombinedOutput(); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
}
