//go:build linux

package clipboard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProgramFirstAndThenTheTerminal(t *testing.T) {
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "TERMUX_VERSION", "SSH_CONNECTION", "SSH_TTY", "MOSH_CONNECTION"} {
		t.Setenv(name, "")
	}
	var sent string
	send := func(sequence string) { sent += sequence }
	if err := Write(t.Context(), "hi", send); err != nil || sent != "\x1b]52;c;aGk=\a" {
		t.Errorf("without a program: %v, sent %q", err, sent)
	}
	if Write(t.Context(), strings.Repeat("x", maxTerminalBytes+1), send) == nil {
		t.Error("too much for the terminal was not refused")
	}

	dir := t.TempDir()
	script := "#!/bin/sh\ncase $* in *-out*) cat \"$0.data\";; *) cat >\"$0.data\";; esac\n"
	if err := os.WriteFile(filepath.Join(dir, "xclip"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("DISPLAY", "test")
	sent = ""
	if err := Write(t.Context(), "你好", send); err != nil || sent != "" {
		t.Errorf("with a program: %v, sent %q", err, sent)
	}
	if text, err := ReadText(t.Context()); text != "你好" || ReadPNG(t.Context()) != nil {
		t.Errorf("read %q, %v, or took it for a picture", text, err)
	}
}
