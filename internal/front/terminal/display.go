package terminal

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/image"
	"github.com/tau/tau/internal/tui/screen"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/internal/workspace/config"
)

// display keeps the screen in step with the settings, the key bindings and the theme.
type display struct {
	*common
	composer *composer
	terminal Terminal
	themes   *themes
	// modeFlag overrides the tuiMode setting until the user changes that.
	modeFlag string
	// problems are those of the last load.
	problems []error
}

func newDisplay(s *common, c *composer, options Options) *display {
	d := &display{common: s, composer: c, terminal: options.Terminal, modeFlag: options.Mode}
	d.themes = &themes{common: s, pinned: options.Theme}
	d.themes.terminal.Scheme = theme.SchemeOf(os.Getenv("COLORFGBG"))
	s.screen.Track, s.screen.Thumb = s.look.Style(theme.ScrollbarTrack), s.look.Style(theme.ScrollbarThumb)
	s.screen.Notice = func(notice string) string { return theme.Inverse(s.look.Accent(notice)) }
	s.screen.Match = func(match string) string {
		return s.look.Theme.Bg(theme.SearchMatchBg, theme.Underline(s.look.Fg(theme.SearchMatchText, match)))
	}
	return d
}

// load reads the files that only the interface uses, and applies everything.
func (d *display) load() {
	space := d.session.Workspace()
	d.look.Dir = space.Dir
	d.problems = d.themes.scan(space.Resources().Themes)
	if err := d.look.Keys.Load(filepath.Join(space.AgentDir, "keybindings.json")); err != nil {
		d.problems = append(d.problems, err)
	}
	d.apply()
}

// warn shows what is wrong with those files. It waits for extensions, which may bring the theme.
func (d *display) warn() {
	for _, problem := range d.problems {
		d.transcript.Warn(problem.Error())
	}
	d.themes.warn()
}

// apply puts the current settings into effect.
func (d *display) apply() {
	previous, settings := d.look.Settings, d.session.Workspace().Settings.Get()
	if previous != nil && previous.TUIMode != settings.TUIMode {
		d.modeFlag = ""
	}
	d.look.Settings = settings
	d.composer.own.PadX, d.composer.own.MenuRows = settings.EditorPaddingX, settings.AutocompleteMaxVisible

	s := d.screen
	s.HardwareCursor, s.Scrollbar, s.CopyOnSelect = settings.ShowHardwareCursor, settings.FullscreenScrollbar, settings.FullscreenCopyOnSelect
	s.WheelLines, s.PrintOnExit = settings.FullscreenWheelScrollLines.Int(), settings.FullscreenExitOutput == "transcript"
	s.SetMode(screen.Mode(cmp.Or(d.modeFlag, settings.TUIMode)))

	capabilities := capabilitiesFor(settings.Terminal)
	d.look.Hyperlinks, d.look.Picture = capabilities.Hyperlinks, d.pictureFor(capabilities.Images)
	d.themes.terminal.Depth = depthOf(capabilities)
	d.themes.apply()
}

// set saves one of the user's settings and puts it into effect.
func (d *display) set(key string, value any) error {
	store := d.session.Workspace().Settings
	if err := store.Set(config.User, key, value); err != nil {
		return err
	}
	if err := store.Set(config.Run, key, nil); err != nil { // The user's latest word counts, not a flag.
		return err
	}
	if key == "theme" {
		d.themes.Unpin()
	}
	d.apply()
	if store.Raw(key, config.Project) != nil {
		return fmt.Errorf("saved, but here %s overrides it", look.HomePath(store.Path(config.Project)))
	}
	return nil
}

// pictureFor returns what draws images in a protocol, or nil if there is none.
func (d *display) pictureFor(protocol term.ImageProtocol) func(ai.Image) tui.Component {
	if protocol == "" {
		return nil
	}
	return func(picture ai.Image) tui.Component {
		data, _ := base64.StdEncoding.DecodeString(picture.Data) // what is no image shows as a line of text
		return image.New(image.Options{
			Protocol: protocol, Write: d.terminal.Write, CellAspect: d.terminal.CellAspect(),
			MaxWidth: d.look.Settings.Terminal.ImageWidthCells, Fallback: d.look.Dim,
		}, data, picture.MimeType)
	}
}

func (d *display) setExpanded(expanded bool) {
	d.look.Expanded = expanded
	d.screen.Invalidate()
	d.screen.Reprint()
}

// capabilitiesFor returns what the terminal can show, as far as the settings do not say otherwise.
func capabilitiesFor(settings config.Terminal) term.Capabilities {
	c := term.Detect(os.Getenv)
	if settings.TrueColor != "auto" {
		c.TrueColor = settings.TrueColor == "true"
	}
	if settings.Hyperlinks != "auto" {
		c.Hyperlinks = settings.Hyperlinks == "true"
	}
	if settings.Images == "false" {
		c.Images = ""
	} else if settings.Images != "auto" {
		c.Images = term.ImageProtocol(settings.Images)
	}
	return c
}

func depthOf(c term.Capabilities) theme.Depth {
	switch name := os.Getenv("TERM"); {
	case os.Getenv("NO_COLOR") != "" || name == "dumb":
		return theme.NoColor
	case c.TrueColor:
		return theme.TrueColor
	case name == "linux" || name == "ansi" || strings.HasPrefix(name, "vt"):
		return theme.Colors16
	}
	return theme.Colors256
}
