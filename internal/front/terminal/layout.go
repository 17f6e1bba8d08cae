package terminal

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/internal/front/terminal/chrome"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/resource"
)

// maxWidgetLines keeps a text widget from crowding the transcript out.
const maxWidgetLines = 10

// layout is where everything but the transcript's messages goes, with the places that extensions can fill.
type layout struct {
	*common
	verbose      bool
	composer     *composer
	queue        *chrome.Queue
	ownFooter    *chrome.Footer
	header       chrome.Slot
	footer       chrome.Slot
	above, below chrome.Widgets
	loaded       []chrome.Group
}

func newLayout(s *common, c *composer, verbose bool) *layout {
	l := &layout{common: s, verbose: verbose, composer: c, queue: chrome.NewQueue(s.look), ownFooter: chrome.NewFooter(s.look)}
	l.header.Own = l.unlessQuiet(chrome.Banner(s.look, version.Tau), "true")
	l.footer.Own = l.ownFooter
	return l
}

// unlessQuiet hides a part of the header at some values of the quietStartup setting.
func (l *layout) unlessQuiet(draw tui.Func, values ...config.Choice) tui.Func {
	return func(width int) []string {
		if !l.verbose && slices.Contains(values, l.look.Settings.QuietStartup) {
			return nil
		}
		return draw(width)
	}
}

// top returns the first block of the transcript.
func (l *layout) top() tui.Component {
	inventory := func(width int) []string { return chrome.Inventory(l.look, l.loaded)(width) }
	return tui.Stack(&l.header, l.unlessQuiet(inventory, "true", "header"))
}

// dock returns what stays below the transcript.
func (l *layout) dock() tui.Component {
	return tui.Stack(l.queue, tui.Spacer(1), &l.above, inputArea{l.dialogs, l.composer}, &l.below, &l.footer)
}

// inputArea shows the top dialog, or else the editor.
type inputArea struct {
	dialogs *dialog.Stack
	editor  tui.Component
}

func (a inputArea) current() tui.Component {
	if top := a.dialogs.Top(); top != nil {
		return top
	}
	return a.editor
}

func (a inputArea) Render(width int) []string { return a.current().Render(width) }

func (a inputArea) HandleMouse(m tui.Mouse) bool { return tui.SendMouse(a.current(), m) }

func (a inputArea) Invalidate() {
	a.dialogs.Invalidate()
	a.editor.Invalidate()
}

// setWidget shows a component next to the editor, in place of any with its key. Nil removes it.
func (l *layout) setWidget(key string, widget tui.Component, below bool) {
	here, other := &l.above, &l.below
	if below {
		here, other = other, here
	}
	other.Set(key, nil)
	here.Set(key, widget)
}

func (l *layout) setTextWidget(w *harness.Widget) {
	var widget tui.Component
	if w.Lines != nil {
		shown := strings.Join(w.Lines[:min(len(w.Lines), maxWidgetLines)], "\n")
		if len(w.Lines) > maxWidgetLines {
			shown += "\n" + l.look.Dim("…")
		}
		widget = tui.NewText(look.KeepStyles(shown), 1, 0)
	}
	l.setWidget(w.Key, widget, w.Placement == "belowEditor")
}

// clearExtensions takes back every place that an extension had filled.
func (l *layout) clearExtensions() {
	l.header.Replacement, l.footer.Replacement = nil, nil
	l.above, l.below = chrome.Widgets{}, chrome.Widgets{}
}

// list makes the header name the resources that are loaded now.
func (l *layout) list() {
	space := l.session.Workspace()
	set, bundled := space.Resources(), space.ResourceOptions().Builtins
	context, skills := chrome.Group{Kind: "Context"}, chrome.Group{Kind: "Skills"}
	prompts, extensions := chrome.Group{Kind: "Prompts"}, chrome.Group{Kind: "Extensions"}
	for _, file := range slices.Concat([]resource.File{set.SystemPrompt}, set.AppendSystemPrompt, set.ContextFiles) {
		if file.Path != "" {
			context.Add(l.look.Path(file.Path), file.Path)
		}
	}
	for _, skill := range set.Skills {
		skills.Add(skill.Name, skill.FilePath)
	}
	for _, template := range set.Templates {
		prompts.Add("/"+template.Name, template.FilePath)
	}
	for _, extension := range set.Extensions {
		// What is bundled and on by default is part of Tau, and no news.
		if name, _ := extension.Builtin(); !slices.Contains(bundled, resource.Builtin{Name: name, On: true}) {
			extensions.Add(extensionName(extension), extension.Path)
		}
	}
	l.loaded = []chrome.Group{context, skills, prompts, extensions}
}

// extensionName passes over the names that any project's entry file and build folder have.
func extensionName(source resource.SourceInfo) string {
	common := []string{"index", "main", "extension", "src", "lib", "dist", "build", "bundle"}
	path := strings.TrimSuffix(source.Path, filepath.Ext(source.Path))
	if source.Origin == resource.OriginPackage && slices.Contains(common, filepath.Base(path)) {
		return filepath.Base(source.Source)
	}
	for slices.Contains(common, filepath.Base(path)) {
		path = filepath.Dir(path)
	}
	return filepath.Base(path)
}
