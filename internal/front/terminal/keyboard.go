package terminal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/tui/keys"
)

// doublePress is the longest time between the two presses of a double Esc or Ctrl+C.
const doublePress = 500 * time.Millisecond

// keyboard carries out the application's keys while the editor has the focus.
type keyboard struct {
	*ui
	bindings []binding
	// last is the action of the previous key, and when it came.
	last     string
	lastTime time.Time
	doubled  bool
}

type binding struct {
	action string
	run    func()
	// reserved actions cannot be taken over by an extension's shortcut.
	reserved bool
}

func newKeyboard(u *ui) *keyboard {
	k := &keyboard{ui: u}
	k.bindings = []binding{
		{"app.interrupt", k.interrupt, true},
		{"app.clear", k.clear, true},
		{"app.exit", u.screen.Quit, true},
		{"app.suspend", u.attachment.suspend, true},
		{"app.message.followUp", k.followUp, true},
		{"app.message.dequeue", k.dequeue, false},
		{"app.message.copy", k.copy, false},
		{"app.editor.external", func() { u.composer.editor.SetText(u.editExternally(u.composer.text())) }, true},
		{"app.clipboard.pasteImage", func() { u.desktop.paste(u.composer) }, false},
		{"app.history.search", u.composer.searchHistory, false},
		{"app.tools.expand", func() { u.display.setExpanded(!u.look.Expanded) }, true},
		{"app.thinking.toggle", k.toggleThinking, true},
		{"app.thinking.cycle", k.inOrder(k.cycleThinking), true},
		{"app.model.cycleForward", k.inOrder(func(ctx context.Context) { k.cycleModel(ctx, 1) }), true},
		{"app.model.cycleBackward", k.inOrder(func(ctx context.Context) { k.cycleModel(ctx, -1) }), true},
		{"app.model.select", k.command("model"), true},
		{"app.session.new", k.command("new"), false},
		{"app.session.tree", k.command("tree"), false},
		{"app.session.fork", k.command("fork"), false},
		{"app.session.resume", k.command("resume"), false},
	}
	return k
}

// handle reports whether a key is the application's or an extension's.
func (k *keyboard) handle(data string) bool {
	// Without a command to let go of, or while there is text, this key means whatever else it is bound to.
	if k.look.Keys.Matches(data, "app.command.yield") && k.composer.text() == "" && k.session.Jobs().Yield() {
		return true
	}
	var bound binding
	for _, b := range k.bindings {
		// While there is text, the key that quits deletes a character.
		if k.look.Keys.Matches(data, b.action) && (b.action != "app.exit" || k.composer.text() == "") {
			bound = b
			break
		}
	}
	k.doubled = !k.doubled && bound.action == k.last && time.Since(k.lastTime) < doublePress
	k.last, k.lastTime = bound.action, time.Now()
	if !bound.reserved && k.runShortcut(data) {
		return true
	}
	if bound.run != nil {
		bound.run()
	}
	return bound.run != nil
}

func (k *keyboard) runShortcut(data string) bool {
	if k.look.Keys.Matches(data, "tui.input.submit") {
		return false
	}
	for _, shortcut := range k.session.Shortcuts() {
		if keys.Matches(data, shortcut.Key) {
			crash.Go(func() { _ = shortcut.Run(k.life) }) // the session reports its error
			return true
		}
	}
	return false
}

// warnOfConflicts names what extensions registered but the user can never reach.
func (k *keyboard) warnOfConflicts() {
	for _, shortcut := range k.session.Shortcuts() {
		for _, b := range k.bindings {
			if b.reserved && slices.Contains(k.look.Keys.Keys(b.action), strings.ToLower(shortcut.Key)) {
				k.transcript.Warn(fmt.Sprintf("The shortcut %s of %s is hidden by %s, which keybindings.json can move.", shortcut.Key, k.look.Path(shortcut.Source.Path), b.action))
			}
		}
	}
	builtins := command.All(k.session.Commands()...)
	for _, added := range k.session.Commands() {
		if slices.ContainsFunc(builtins, func(c command.Command) bool { return c.Name == added.Name }) {
			k.transcript.Warn(fmt.Sprintf("The command /%s of %s is hidden by Tau's own.", added.Name, k.look.Path(added.Source.Path)))
		}
	}
}

func (k *keyboard) command(name string) func() {
	return func() {
		if builtin, ok := command.Find(name); ok {
			k.commands.run(builtin, "")
		}
	}
}

// inOrder makes a change take effect before any message that is entered after it.
func (k *keyboard) inOrder(change func(context.Context)) func() {
	return func() {
		k.sender.sending.do(k.common, func(ctx context.Context) error {
			change(ctx)
			return nil
		})
	}
}

func (k *keyboard) cycleModel(ctx context.Context, step int) {
	message := "There is no other model to cycle to."
	if k.session.CycleModel(ctx, step) {
		message = "Model: " + k.session.Model().Ref()
	}
	k.screen.Post(func() { k.transcript.Status(message) })
}

// cycleThinking says nothing if it works, since the footer and the editor's rule show the level.
func (k *keyboard) cycleThinking(ctx context.Context) {
	if !k.session.CycleThinking(ctx) {
		k.screen.Post(func() { k.transcript.Status("This model has no thinking levels.") })
	}
}

func (k *keyboard) interrupt() {
	switch {
	case k.status.CancelTask():
	case k.session.Running() || k.status.Busy():
		k.sender.abort()
	case k.sender.cancelSubmitting():
	case strings.HasPrefix(k.composer.text(), "!"):
		k.composer.editor.SetText("")
	case k.doubled && k.composer.isEmpty():
		k.command(k.look.Settings.DoubleEscapeAction)()
		return
	default:
		return
	}
	k.last = "" // a press that stopped something is not half of a double one
}

func (k *keyboard) clear() {
	if k.doubled {
		k.screen.Quit()
	}
	k.composer.editor.SetText("")
}

func (k *keyboard) followUp() {
	text := strings.TrimSpace(k.composer.text())
	k.composer.editor.SetText("")
	k.submit(text, harness.FollowUp)
}

func (k *keyboard) dequeue() {
	if !k.sender.takeBack() {
		k.transcript.Status("No messages are waiting.")
	}
}

func (k *keyboard) copy() {
	if selected := k.screen.Selection(); selected != "" && !k.look.Settings.FullscreenCopyOnSelect {
		k.desktop.copy(selected)
	} else {
		k.command("copy")()
	}
}

func (k *keyboard) toggleThinking() {
	hide := !k.look.Settings.HideThinkingBlock
	k.report(k.display.set("hideThinkingBlock", hide))
	k.screen.Reprint()
	if hide {
		k.transcript.Status("Thinking is hidden.")
	} else {
		k.transcript.Status("Thinking is shown.")
	}
}
