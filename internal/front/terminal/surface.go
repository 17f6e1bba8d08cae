package terminal

import (
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/front/terminal/chrome"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/front/terminal/transcript"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/screen"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/theme"
)

// Surface is what the interface offers to extensions that draw. It goes
// to [Options.OnSurface]. But for Screen and Done, call its methods
// on the screen's goroutine.
//
// A [harness.Reset] other than a move in the tree takes back the header, the
// footer, widgets, the editor's completer, renderers, Working and the thinking label.
// An editor stays until its owner removes it, since only the owner knows which keys it has used.
type Surface struct{ ui *ui }

// Screen returns the screen: for posting, overlays, filtering keys and handing the terminal over.
func (s *Surface) Screen() *screen.Screen { return s.ui.screen }

// Done is closed when the screen has stopped, and so runs nothing that is posted.
func (s *Surface) Done() <-chan struct{} { return s.ui.life.Done() }

// Terminal returns the terminal behind the screen.
func (s *Surface) Terminal() Terminal { return s.ui.tabStatus.terminal }

// SetTitle names the window in place of Tau.
func (s *Surface) SetTitle(title string) { s.ui.tabStatus.SetTitle(title) }

// Look returns the theme, the key bindings and the display settings in effect.
func (s *Surface) Look() *look.Look { return s.ui.look }

// Capabilities returns what the terminal can show.
func (s *Surface) Capabilities() term.Capabilities {
	return capabilitiesFor(s.ui.look.Settings.Terminal)
}

// SetHeader replaces the top of the transcript. Nil restores it.
func (s *Surface) SetHeader(header tui.Component) { s.ui.layout.header.Replacement = header }

// SetFooter replaces the footer. Nil restores it.
func (s *Surface) SetFooter(footer tui.Component) { s.ui.layout.footer.Replacement = footer }

// FooterFacts returns what Tau's own footer shows.
func (s *Surface) FooterFacts() chrome.Facts { return s.ui.layout.ownFooter.Facts() }

// OnFooterChange sets the function that is called after those facts change.
func (s *Surface) OnFooterChange(changed func()) { s.ui.footer.onChange = changed }

// SetWidget shows a component above or below the editor, in place of any with its key. Nil removes it.
func (s *Surface) SetWidget(key string, widget tui.Component, below bool) {
	s.ui.layout.setWidget(key, widget, below)
}

// Show puts a component in the editor's place, with the focus, until remove is called.
func (s *Surface) Show(component tui.Component) (remove func()) { return s.ui.dialogs.Push(component) }

// Block tells the terminal that Tau waits for the user, until the returned function is called.
func (s *Surface) Block(kind, message string) (_ func()) {
	unblock, end := s.ui.tabStatus.block(kind, message), s.ui.attachment.process.NeedsTerminal()
	return func() { unblock(); end() }
}

// SetRenderers replaces the views of tools, messages and entries, also in what is already shown.
func (s *Surface) SetRenderers(renderers transcript.Renderers) {
	s.ui.transcript.SetRenderers(renderers)
}

// Working returns the look of a run's status, to read or change.
func (s *Surface) Working() *chrome.Working { return &s.ui.status.Custom }

// SetThinkingLabel sets what stands for hidden thinking. Empty restores it.
func (s *Surface) SetThinkingLabel(label string) {
	s.ui.look.ThinkingLabel = look.KeepStyles(label)
	s.ui.screen.Invalidate()
}

// SetExpanded shows tools' output in full or in short.
func (s *Surface) SetExpanded(expanded bool) { s.ui.display.setExpanded(expanded) }

// OwnEditor returns Tau's editor, whose Completer may be wrapped, and whose fields show how to dress another.
func (s *Surface) OwnEditor() *editor.Editor { return s.ui.composer.own }

// Editor returns the editor that is in use.
func (s *Surface) Editor() Editor { return s.ui.composer.editor }

// EditorFocused reports whether the keys go to [Surface.Editor].
func (s *Surface) EditorFocused() bool { return s.ui.composer.focused }

// SetEditor replaces the editor and carries its text over. Nil restores Tau's own.
func (s *Surface) SetEditor(replacement Editor) { s.ui.composer.replace(replacement) }

// Type gives a key to the editor that is in use, whatever has the focus.
func (s *Surface) Type(data string) { s.ui.composer.HandleInput(data) }

// HandleAppKey carries out a key of the application's or an extension's shortcut, and reports whether it was one.
func (s *Surface) HandleAppKey(data string) bool { return s.ui.keyboard.handle(data) }

// Submit acts on text as if the user had entered it in Tau's own editor.
func (s *Surface) Submit(text string) { s.ui.submit(strings.TrimSpace(text), harness.Steer) }

// Themes lists the themes that can be chosen.
func (s *Surface) Themes() []theme.Info { return s.ui.display.themes.List() }

// LoadTheme returns a theme without showing it.
func (s *Surface) LoadTheme(name string) (*theme.Theme, error) {
	return s.ui.display.themes.library.Get(name, s.TerminalColors())
}

// TerminalColors returns what a theme must be made for.
func (s *Surface) TerminalColors() theme.Terminal { return s.ui.display.themes.terminal }

// SetTheme shows a theme until Tau exits or the user picks another. It leaves the settings as they are.
func (s *Surface) SetTheme(t *theme.Theme) {
	themes := s.ui.display.themes
	themes.pinned, themes.custom = "", t
	if slices.Contains(themes.List(), theme.Info{Name: t.Name, Path: t.Path}) {
		themes.pinned, themes.custom = t.Name, nil // so that it follows its file and the terminal
	}
	themes.apply()
}

// OnThemeChange sets the function that is called after the theme, the key bindings or the settings may have changed.
func (s *Surface) OnThemeChange(changed func()) { s.ui.display.themes.onChange = changed }
