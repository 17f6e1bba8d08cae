package doctor

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	xterm "github.com/charmbracelet/x/term"

	"github.com/tau/tau/internal/tui/term"
)

// Keys finds out whether the terminal tells modified keys from plain ones. Tau works without, so nothing here is a fault.
func Keys(ctx context.Context, in, out *os.File) Finding {
	const topic, instead = "Terminal", ", or use Ctrl+J"
	if !xterm.IsTerminal(in.Fd()) || !xterm.IsTerminal(out.Fd()) {
		return Finding{Note, topic, "its keys were not checked", "run tau doctor without a pipe"}
	}
	if kitty, err := term.New(in, out).HasKittyKeys(); err != nil {
		return Finding{Note, topic, err.Error(), "try another terminal"}
	} else if kitty {
		return Finding{OK, topic, "Shift+Enter and other modified keys work, through the kitty keyboard protocol", ""}
	}
	if os.Getenv("TMUX") == "" {
		return Finding{Note, topic, "it lacks the kitty keyboard protocol, so Shift+Enter may act as Enter", "turn that protocol on in the terminal's settings" + instead}
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if setting, err := exec.CommandContext(ctx, "tmux", "show-options", "-sv", "extended-keys").Output(); err != nil || strings.TrimSpace(string(setting)) == "off" {
		return Finding{Note, topic, "tmux passes Shift+Enter on as Enter", "put `set -g extended-keys on` in ~/.tmux.conf" + instead}
	}
	return Finding{OK, topic, "tmux passes on Shift+Enter and other modified keys, if the terminal around it sends them", ""}
}
