package picker

import (
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/internal/workspace/config"
)

// A setting is a row of /settings. Without values of its own it takes those of [config.Choices].
type setting struct{ key, label, values, description string }

const onOff = "true false"

var settingRows = [...]setting{
	{"theme", "Theme", "", "The colours of this interface."},
	{"tuiMode", "Screen mode", "", "Fullscreen keeps the editor in place. Regular uses the terminal's own scrollback."},
	{"hideThinkingBlock", "Hide thinking", onOff, "Show a label in place of the model's reasoning."},
	{"defaultThinkingLevel", "Default thinking level", "", "The level that new sessions start with."},
	{"compaction.enabled", "Auto-compact", onOff, "Summarize old messages when the context is nearly full."},
	{"retry.enabled", "Auto-retry", onOff, "Ask again when a request fails for a passing reason."},
	{"steeringMode", "Steering messages", "", "Whether waiting messages join a run together or in turn."},
	{"followUpMode", "Follow-up messages", "", "Whether follow-ups are sent together or in turn."},
	{"defaultProjectTrust", "Project trust", "", "What happens in a project for which you have saved no decision."},
	{"doubleEscapeAction", "Double Esc", "", "What two presses of Esc open when the editor is empty."},
	{"treeFilterMode", "Tree filter", "", "The entries that /tree lists at first."},
	{"branchSummary.skipPrompt", "Skip branch summaries", onOff, "Leave a branch in /tree without being asked about a summary."},
	{"enableSkillCommands", "Skill commands", onOff, "List each skill as /skill:name."},
	{"notices.cacheMisses", "Cache miss notices", onOff, "Say so when a request pays again for what was cached."},
	{"terminal.showImages", "Show images", onOff, "Draw images in the transcript, if the terminal can."},
	{"terminal.imageWidthCells", "Image width", "40 60 80 120", "The columns that an image may take."},
	{"images.autoResize", "Shrink images", onOff, "Scale large images down before a model gets them."},
	{"images.blockImages", "Block images", onOff, "Send no images to models."},
	{"quietStartup", "Quiet start", "false header true", "With header, only the version and key hints are shown; with true, nothing."},
	{"outputPad", "Transcript margin", "0 1", "Empty columns on each side of the transcript."},
	{"editorPaddingX", "Editor margin", "0 1 2 3", "Empty columns on each side of the editor."},
	{"autocompleteMaxVisible", "Completion rows", "3 5 7 10 15 20", "How many completions are listed at once."},
	{"showHardwareCursor", "Terminal's cursor", onOff, "Use the terminal's own cursor, not a drawn one."},
	{"terminal.showTerminalProgress", "Progress in the tab", onOff, "Let the terminal show that a run is going on."},
	{"fullscreenScrollbar", "Scrollbar", "", "When the fullscreen transcript has one."},
	{"fullscreenCopyOnSelect", "Copy on select", onOff, "Copy text as soon as the mouse has selected it."},
	{"fullscreenWheelScrollLines", "Wheel speed", "auto 1 2 3 5 10", "Lines for each notch of the mouse wheel."},
	{"fullscreenExitOutput", "On exit, print", "", "What fullscreen mode leaves in the terminal."},
}

// SettingsSource is what the picker of /settings reads and changes.
type SettingsSource struct {
	// Set saves a value and puts it into effect.
	Set    func(key string, value any) error
	Themes []theme.Info
	// Preview shows a theme without saving it, or with "" the saved one again.
	Preview func(setting string)
}

type settings struct {
	*dialog.Picker[setting]
	look   *look.Look
	source SettingsSource
	// values is the look's settings as JSON, so that they can be read by key.
	values *jsonfile.Doc
}

// Settings returns the picker of /settings. Each change applies at once.
func Settings(l *look.Look, source SettingsSource, done dialog.Done[struct{}]) dialog.Dialog {
	s := &settings{look: l, source: source}
	s.read()
	s.Picker = dialog.NewPicker(l, settingRows[:], dialog.Spec[setting]{
		Heading: dialog.Heading{Title: "Settings"},
		Row: func(row setting, selected bool, width int) string {
			return look.Spread(dialog.Name(l, row.label, selected), l.Muted(s.value(row.key)), min(width, 44))
		},
		Search: containing(func(row setting) string { return row.label + " " + row.key }),
		Detail: func(row setting) string { return row.description },
		Verb:   "change",
		OnKey: func(data string) bool {
			row, ok := s.Selected()
			if ok = ok && data == " " && s.Query() == ""; ok {
				s.change(row)
			}
			return ok
		},
		Done: func(row setting, ok bool) {
			if ok {
				s.change(row)
			} else {
				done.Cancel()
			}
		},
	})
	return s
}

func (s *settings) read() {
	s.values, _ = jsonfile.Parse("settings", string(jsonx.Must(s.look.Settings))) // what was just encoded parses
}

func (s *settings) value(key string) string {
	var value config.Choice
	_ = jsonx.Unmarshal(s.values.JSON(strings.Split(key, ".")...), &value) // every row is a word, number or boolean
	return text.OneLine(string(value))
}

func (s *settings) set(key string, value any) {
	s.Report(s.source.Set(key, value))
	s.read()
}

// change steps a setting to its next value.
func (s *settings) change(row setting) {
	if row.key == "theme" {
		s.pickTheme()
		return
	}
	values := strings.Fields(row.values)
	if len(values) == 0 {
		values = config.Choices(row.key)
	}
	s.set(row.key, config.Choice(values[(slices.Index(values, s.value(row.key))+1)%len(values)]))
}

func (s *settings) pickTheme() {
	current := s.look.Settings.Theme
	notes := map[string]string{theme.SystemName: "made from the terminal's colours"}
	var options []dialog.Option[string]
	for _, info := range s.source.Themes {
		options = append(options, dialog.Option[string]{Label: info.Name, Value: info.Name, Note: notes[info.Name] + look.HomePath(info.Path)})
	}
	options = append(options, dialog.Option[string]{Label: "light/dark", Value: "light/dark", Note: "whichever suits the terminal"})
	themes := dialog.Choice(s.look, dialog.Heading{Title: "Theme"}, options, func(name string, ok bool) {
		if s.Open(nil); ok {
			s.set("theme", name)
		}
		s.source.Preview("")
	})
	themes.OnMove = func(option dialog.Option[string]) { s.source.Preview(option.Value) }
	themes.Select(func(option dialog.Option[string]) bool { return option.Value == current })
	s.Open(themes)
}
