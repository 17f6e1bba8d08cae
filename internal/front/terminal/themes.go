package terminal

import (
	"cmp"
	"context"
	"image/color"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/front/terminal/watch"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/internal/workspace/resource"
)

// themes chooses the theme, and follows its file and the terminal's colours.
type themes struct {
	*common
	library  theme.Library
	terminal theme.Terminal
	// The first of these that is set counts, and else the setting.
	preview string
	custom  *theme.Theme
	pinned  string
	// problem says why the chosen theme is not in use.
	problem  error
	onChange func()

	watched      string
	stopWatching context.CancelFunc
}

func (t *themes) List() []theme.Info { return t.library.List() }

func (t *themes) Preview(setting string) {
	t.preview = setting
	t.apply()
}

func (t *themes) Unpin() { t.pinned, t.custom = "", nil }

func (t *themes) scan(sources []resource.SourceInfo) (problems []error) {
	paths := make([]string, len(sources))
	for i, source := range sources {
		paths[i] = source.Path
	}
	t.library, problems = theme.Scan(paths)
	return problems
}

func (t *themes) setColors(colors term.Colors) {
	t.terminal.Foreground, t.terminal.Background, t.terminal.Palette = nil, nil, [16]color.Color{}
	if colors.Foreground != nil {
		t.terminal.Foreground = *colors.Foreground
	}
	if colors.Background != nil {
		t.terminal.Background = *colors.Background
	}
	for i := range min(len(colors.Palette), len(t.terminal.Palette)) {
		t.terminal.Palette[i] = colors.Palette[i]
	}
	t.apply()
	t.screen.RedrawNow() // before the eye has seen the first frame's colours
}

// apply shows the chosen theme. If that cannot be read, the one in use stays.
func (t *themes) apply() {
	next := t.custom
	if t.problem = nil; next == nil || t.preview != "" {
		next, t.problem = t.library.Get(cmp.Or(t.preview, t.pinned, t.look.Settings.Theme), t.terminal)
	}
	switch {
	case next != nil:
		t.look.Theme = next
	case t.look.Theme == nil || t.look.Theme.Name == theme.SystemName:
		t.look.Theme = theme.System(t.terminal)
	}
	t.watch(t.look.Theme.Path)
	t.screen.Invalidate()
	if t.onChange != nil {
		t.onChange()
	}
}

func (t *themes) warn() {
	if t.problem != nil {
		t.transcript.Warn("The theme is not in use: " + t.problem.Error())
	}
}

func (t *themes) watch(path string) {
	if path == t.watched {
		return
	}
	if t.stopWatching != nil {
		t.stopWatching()
	}
	if t.watched = path; path == "" {
		return
	}
	ctx, stop := context.WithCancel(t.life)
	t.stopWatching = stop
	crash.Go(func() {
		// Without a watch, /reload still picks a change up.
		_ = watch.File(ctx, path, func() { t.screen.Post(func() { t.apply(); t.warn() }) })
	})
}
