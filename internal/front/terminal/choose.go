package terminal

import (
	"context"
	"path/filepath"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/list"
	"github.com/tau/tau/internal/tui/screen"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/internal/workspace/config"
)

// Choose shows a list below the shell's prompt, without a session. It returns the value chosen, or "" if none was.
func Choose(ctx context.Context, terminal screen.Terminal, title string, items []list.Item) (value string, err error) {
	bindings := &keys.Bindings{}
	_ = bindings.Load(filepath.Join(config.AgentDir(), "keybindings.json")) // A session says what is wrong with the file.
	s := screen.New(terminal, screen.Regular, screen.Options{Keys: bindings})
	choices := &list.Select{Keys: bindings, Style: list.SelectStyle{Selected: theme.Bold}, OnCancel: s.Quit, OnSelect: func(item list.Item) {
		value = item.Value
		s.Quit()
	}}
	choices.SetItems(items)
	s.SetTranscript(screen.Blocks{tui.NewText(title, 0, 0)})
	s.SetDock(choices)
	s.SetFocus(choices)
	err = s.Run(ctx)
	return value, err
}
