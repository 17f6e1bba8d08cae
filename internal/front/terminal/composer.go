package terminal

import (
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/front/terminal/history"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/list"
	"github.com/tau/tau/internal/tui/theme"
)

// Editor is what can take the place of Tau's own editor. It gets every key, and
// calls [Surface.HandleAppKey] and [Surface.Submit] as it sees fit.
type Editor interface {
	tui.Component
	tui.InputHandler
	// ExpandedText returns the text, with collapsed pastes in full.
	ExpandedText() string
	SetText(text string)
	Paste(text string)
	AddHistory(entry string)
}

// composer is the prompt that the user is writing.
type composer struct {
	*common
	own *editor.Editor
	// editor is own, or an extension's.
	editor  Editor
	focused bool
	// loading says that extensions may still add commands.
	loading bool
	// onKey offers a key to the application, and reports whether that used it.
	onKey func(data string) bool

	history history.File
	// saving keeps the history's reads and writes in order.
	saving workQueue
	// images are the pasted ones, by the path that stands for each in the text.
	images []pastedImage
}

type pastedImage struct {
	path  string
	image ai.Image
}

func newComposer(s *common) *composer {
	c := &composer{common: s, loading: true, own: editor.New(s.screen), history: history.In(s.session.Workspace().AgentDir)}
	c.editor = c.own
	c.own.Keys, c.own.Label, c.own.Border = s.look.Keys, s.status.Label, c.border
	c.own.MenuStyle = list.SelectStyle{Selected: s.look.Accent, Description: s.look.Muted, Note: s.look.Dim}
	c.own.Completer, c.own.Replay = newCompleter(s.session), s.screen.Dispatch
	c.own.OnChange = c.expectPrompt
	return c
}

// border colours the editor's rules by what Enter will do: run a shell command, or think at some level.
func (c *composer) border(rule string) string {
	shown := c.own.Text() // expanding a large paste for each frame would be slow
	if c.editor != Editor(c.own) {
		shown = c.text()
	}
	if strings.HasPrefix(strings.TrimSpace(shown), "!") {
		return c.look.Fg(theme.BashMode, rule)
	}
	return c.look.Fg(look.ThinkingToken(c.session.Thinking()), rule)
}

func (c *composer) Render(width int) []string { return c.editor.Render(width) }

func (c *composer) Invalidate() { c.editor.Invalidate() }

func (c *composer) HandleMouse(m tui.Mouse) bool { return tui.SendMouse(c.editor, m) }

func (c *composer) CapturesPaging() bool {
	pager, ok := c.editor.(tui.Pager)
	return ok && pager.CapturesPaging()
}

func (c *composer) SetFocused(focused bool) {
	c.focused = focused
	if e, ok := c.editor.(tui.Focusable); ok {
		e.SetFocused(focused)
	}
}

func (c *composer) HandleInput(data string) {
	if c.mayMeanAnotherCommand() && c.look.Keys.Matches(data, "tui.input.submit") {
		c.own.CloseMenu()
	}
	if c.editor != Editor(c.own) || c.belongsToEditor(data) || !c.onKey(data) {
		c.editor.HandleInput(data)
	}
}

// expectPrompt has the model's server connected to while the user writes to the model, and not for a command.
func (c *composer) expectPrompt(text string) {
	if text = strings.TrimSpace(text); text != "" && text[0] != '/' && text[0] != '!' && !c.loading {
		c.session.Workspace().ExpectRequest(c.session.Model())
	}
}

// mayMeanAnotherCommand reports whether the menu's first guess may stand for a command that the
// menu lacks: one that is not loaded yet, as /logout would for /go, or one that is not listed, as /undo.
func (c *composer) mayMeanAnotherCommand() bool {
	menu := c.own.Menu()
	if menu == nil || menu.Index > 0 {
		return false
	}
	name, _, isCommand := command.Parse(c.own.Text())
	_, known := command.Find(name, c.session.Commands()...)
	return isCommand && c.own.Text() == "/"+name && (c.loading || known)
}

// belongsToEditor reports whether the editor has the first claim on a key that the application also binds.
func (c *composer) belongsToEditor(data string) bool {
	bindings := c.look.Keys
	return c.own.Completing() && bindings.Matches(data, "app.interrupt") ||
		bindings.Which(data, "tui.editor.historyPrevious", "tui.editor.historyNext") != ""
}

// replace puts another editor in place, or with nil Tau's own, and carries the text over.
func (c *composer) replace(next Editor) {
	if next == nil {
		next = c.own
	}
	if next == c.editor {
		return
	}
	draft := c.text()
	c.editor = next
	c.editor.SetText(draft)
	c.SetFocused(c.focused)
}

func (c *composer) text() string { return c.editor.ExpandedText() }

func (c *composer) isEmpty() bool { return strings.TrimSpace(c.text()) == "" }

// offer gives text back to the user, ahead of what they have typed since.
func (c *composer) offer(text string) {
	switch {
	case text == "":
	case c.isEmpty():
		c.editor.SetText(text)
	default:
		c.editor.SetText(text + "\n\n" + c.text())
	}
}

// imagesIn returns the pasted images that a text still names.
func (c *composer) imagesIn(text string) (images []ai.Image) {
	for _, pasted := range c.images {
		if strings.Contains(text, pasted.path) {
			images = append(images, pasted.image)
		}
	}
	return images
}
