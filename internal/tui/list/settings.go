package list

import (
	"slices"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/fuzzy"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
)

// A Setting is one row of [Settings].
type Setting struct {
	ID, Label, Description, Value string
	// Values are what Enter and Space cycle through.
	Values []string
	// Submenu, if set, is shown in place of the list until it calls done with
	// the new value, or with "" to keep the old one.
	Submenu func(value string, done func(value string)) tui.Component
}

// A Field is a one-line text field, such as the editor package's Input.
type Field interface {
	tui.Component
	tui.InputHandler
	Text() string
}

// SettingsStyle is how [Settings] look.
type SettingsStyle struct {
	Selected, Value, Note tui.Style
}

// Settings shows named values and lets the user change them.
type Settings struct {
	Cursor
	Keys  *keys.Bindings
	Style SettingsStyle
	// Search, if set, takes what the user types and filters the rows by it.
	Search   Field
	OnChange func(id, value string)
	OnCancel func()

	all, shown []*Setting
	labelWidth int
	submenu    tui.Component
}

// SetItems replaces the rows. It changes their values in place.
func (s *Settings) SetItems(settings []*Setting) {
	s.all, s.labelWidth = settings, 0
	for _, setting := range settings {
		s.labelWidth = max(s.labelWidth, text.Width(setting.Label))
	}
	s.filter()
}

func (s *Settings) filter() {
	s.shown = fuzzy.Filter(s.all, s.query(), func(setting *Setting) string { return setting.Label })
	s.Index, s.Len = 0, len(s.shown)
}

func (s *Settings) query() string {
	if s.Search == nil {
		return ""
	}
	return s.Search.Text()
}

// Render implements [tui.Component].
func (s *Settings) Render(width int) []string {
	if s.submenu != nil {
		return s.submenu.Render(width)
	}
	var lines []string
	note := func(line string) { lines = append(lines, s.Style.Note.Apply(text.Truncate(line, width, "…"))) }
	hint := s.Keys.Label("tui.select.confirm") + " changes · " + s.Keys.Label("tui.select.cancel") + " closes"
	if s.Search != nil {
		lines = append(slices.Clone(s.Search.Render(width)), "")
		hint = "typing filters · " + hint
	}
	start, end := s.Window()
	for i := start; i < end; i++ {
		lines = append(lines, s.row(s.shown[i], i == s.Index, width))
	}
	if s.Len == 0 {
		note("  Nothing matches")
	} else if end-start < s.Len {
		note(s.Position())
	}
	if s.Len > 0 && s.shown[s.Index].Description != "" {
		lines = append(lines, "")
		for _, line := range text.Wrap(s.shown[s.Index].Description, tui.Inner(width, 2)) {
			note("  " + line)
		}
	}
	lines = append(lines, "")
	note("  " + hint)
	return lines
}

func (s *Settings) row(setting *Setting, selected bool, width int) string {
	label, value := text.Fit(setting.Label, min(s.labelWidth, width*3/5))+"  ", text.OneLine(setting.Value)
	if selected {
		return s.Style.Selected.Apply(text.Truncate("→ "+label+value, width, "…"))
	}
	return text.Truncate("  "+label+s.Style.Value.Apply(value), width, "…")
}

// Invalidate implements [tui.Component].
func (s *Settings) Invalidate() {
	if s.submenu != nil {
		s.submenu.Invalidate()
	}
}

// SetFocused implements [tui.Focusable].
func (s *Settings) SetFocused(focused bool) {
	if field, ok := s.Search.(tui.Focusable); ok {
		field.SetFocused(focused)
	}
}

// HandleInput implements [tui.InputHandler].
func (s *Settings) HandleInput(data string) {
	if handler, ok := s.submenu.(tui.InputHandler); ok {
		handler.HandleInput(data)
		return
	}
	switch query := s.query(); {
	case s.Navigate(s.Keys, data):
	case s.Keys.Matches(data, "tui.select.confirm"), query == "" && keys.Matches(data, "space"):
		s.activate()
	case s.Keys.Matches(data, "tui.select.cancel"):
		if s.OnCancel != nil {
			s.OnCancel()
		}
	case s.Search != nil:
		if s.Search.HandleInput(data); s.query() != query {
			s.filter()
		}
	}
}

// HandleMouse implements [tui.MouseHandler].
func (s *Settings) HandleMouse(m tui.Mouse) bool {
	if s.submenu != nil {
		return tui.SendMouse(s.submenu, m)
	}
	if s.Search != nil {
		m.Y -= 2
	}
	used := s.Point(m)
	if used && m.Action == tui.Click {
		s.activate()
	}
	return used
}

func (s *Settings) activate() {
	if s.Len == 0 {
		return
	}
	setting := s.shown[s.Index]
	change := func(value string) {
		if s.submenu = nil; value == "" {
			return
		}
		if setting.Value = value; s.OnChange != nil {
			s.OnChange(setting.ID, value)
		}
	}
	if setting.Submenu != nil {
		s.submenu = setting.Submenu(setting.Value, change)
	} else if n := len(setting.Values); n > 0 {
		change(setting.Values[(slices.Index(setting.Values, setting.Value)+1)%n])
	}
}
