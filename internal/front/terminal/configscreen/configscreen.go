// Package configscreen is the screen of tau config: a list of resources to turn on and off.
package configscreen

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/list"
	"github.com/tau/tau/internal/tui/screen"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/install"
	"github.com/tau/tau/internal/workspace/resource"
)

// chromeRows is how many rows the screen needs besides those of the list.
const chromeRows = 12

// Run shows the list for a scope until the user closes it. Each change is saved at once.
func Run(ctx context.Context, terminal screen.Terminal, switches install.Switches, scope config.Scope) error {
	bindings := &keys.Bindings{}
	keysErr := bindings.Load(filepath.Join(switches.AgentDir, "keybindings.json"))
	s := screen.New(terminal, screen.Regular, screen.Options{Keys: bindings})
	b := newView(s, switches, bindings, s.Quit)
	if b.show(scope); keysErr != nil {
		b.problem = keysErr.Error()
	}
	s.SetTranscript(screen.Blocks{})
	s.SetDock(b)
	s.SetFocus(b)
	return s.Run(ctx)
}

type view struct {
	*list.Settings
	host     tui.Host
	switches install.Switches

	scope   config.Scope
	entries []resource.Entry
	rows    []*list.Setting // one for each entry, with its index as the id
	problem string
}

func newView(host tui.Host, switches install.Switches, bindings *keys.Bindings, quit func()) *view {
	v := &view{host: host, switches: switches}
	v.Settings = &list.Settings{
		Keys: bindings, Search: &editor.Input{Keys: bindings, Prompt: "> "}, OnChange: v.change, OnCancel: quit,
		Style: list.SettingsStyle{Selected: theme.Bold, Note: faint},
	}
	return v
}

func faint(s string) string { return "\x1b[2m" + s + "\x1b[22m" }

// State returns the word for whether a resource loads.
func State(enabled bool) string {
	if enabled {
		return "on"
	}
	return "off"
}

func (v *view) show(scope config.Scope) {
	entries, problems := v.switches.List(scope)
	v.scope, v.entries, v.rows, v.problem = scope, entries, nil, ""
	if len(problems) > 0 {
		v.problem = problems[0].String()
	}
	for i, entry := range entries {
		v.rows = append(v.rows, &list.Setting{
			ID: strconv.Itoa(i), Label: text.OneLine(fmt.Sprintf("%-10s  %s (%s)", entry.Kind, entry.Name(), origin(entry))),
			Description: text.OneLine(entry.Path), Value: State(entry.Enabled), Values: []string{State(true), State(false)},
		})
	}
	v.SetItems(v.rows)
}

func origin(entry resource.Entry) string {
	if _, ok := entry.Builtin(); ok {
		return "bundled"
	}
	if entry.Origin == resource.OriginPackage {
		return entry.Source
	}
	return entry.Scope
}

func (v *view) change(id, value string) {
	i, _ := strconv.Atoi(id) // show made it
	enabled := value == State(true)
	v.problem = ""
	if err := v.switches.Set(v.entries[i], v.scope, enabled); err != nil {
		v.problem, v.rows[i].Value = err.Error(), State(!enabled)
	}
}

func (v *view) HandleInput(data string) {
	switch {
	case !keys.Matches(data, "tab"):
		v.Settings.HandleInput(data)
	case v.scope == config.Project:
		v.show(config.User)
	case v.switches.Settings.Trusted():
		v.show(config.Project)
	default:
		v.problem = "This project is not trusted. To change its settings, run: tau config --local --approve"
	}
}

func (v *view) Render(width int) []string {
	_, height := v.host.Size()
	v.Visible = max(height-chromeRows, 3)
	title, other := "For all your projects", "this project"
	if v.scope == config.Project {
		title, other = "For this project", "all projects"
	}
	head := []string{
		text.Truncate(theme.Bold(title)+faint(" · tab for "+other), width, "…"),
		text.Truncate(faint("Saved at once in "+text.OneLine(v.switches.Settings.Path(v.scope))), width, "…"),
	}
	return slices.Concat(head, text.Wrap(text.OneLine(v.problem), width), v.Settings.Render(width))
}
