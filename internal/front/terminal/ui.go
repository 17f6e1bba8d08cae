package terminal

import (
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/front/terminal/chrome"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/front/terminal/transcript"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/screen"
)

// common is what every part of the interface works with.
type common struct {
	// life ends when the interface does.
	life       context.Context
	session    *app.Session
	screen     *screen.Screen
	look       *look.Look
	transcript *transcript.Transcript
	dialogs    *dialog.Stack
	status     *chrome.Status
}

// background runs work on a goroutine of its own, and shows its error.
func (s *common) background(work func(ctx context.Context) error) {
	crash.Go(func() { s.report(work(s.life)) })
}

// report shows an error, unless it is nil or the user's own doing. Any goroutine may call it.
func (s *common) report(err error) {
	if err == nil || errors.Is(err, harness.ErrCancelled) || errors.Is(err, context.Canceled) {
		return
	}
	s.screen.Post(func() { s.transcript.Error(err.Error()) })
}

// notify adds a line to the transcript. Only one of the level "info" keeps its styles.
func (s *common) notify(level, message string) {
	switch level {
	case "error":
		s.transcript.Error(message)
	case "warning":
		s.transcript.Warn(message)
	default:
		s.transcript.Info(look.KeepStyles(message))
	}
}

// workQueue runs work in the background, one piece at a time and in the order given.
type workQueue struct{ last chan struct{} }

func (q *workQueue) do(s *common, work func(context.Context) error) {
	previous, done := q.last, make(chan struct{})
	q.last = done
	s.background(func(ctx context.Context) error {
		defer close(done)
		if previous != nil {
			<-previous
		}
		return work(ctx)
	})
}

// ui joins the parts of the interface. They hold the state, and it holds only them.
type ui struct {
	*common
	// started is closed when the session has started.
	started chan struct{}

	layout     *layout
	display    *display
	composer   *composer
	sender     *sender
	footer     *footerFeed
	tabStatus  *tabStatus
	keyboard   *keyboard
	desktop    desktop
	attachment attachment
	commands   *commandRunner
	// env is what the commands of the table act on.
	env command.Env
}

func newUI(ctx context.Context, s *app.Session, options Options) *ui {
	st := &common{life: ctx, session: s, look: &look.Look{Keys: &keys.Bindings{}, Dir: s.Dir()}}
	st.screen = screen.New(options.Terminal, screen.Fullscreen, screen.Options{Keys: st.look.Keys})
	st.look.Host = st.screen
	runner := &commandRunner{}
	st.dialogs = &dialog.Stack{Host: st.screen, Claim: runner.claim}
	st.status = chrome.NewStatus(st.look)

	u := &ui{common: st, commands: runner, desktop: desktop{st, options.Terminal}, started: make(chan struct{})}
	runner.ui, u.env = u, command.Env{Session: s, UI: u}
	u.composer = newComposer(st)
	u.layout = newLayout(st, u.composer, options.Verbose)
	st.transcript = transcript.New(st.look, u.layout.top())
	u.display = newDisplay(st, u.composer, options)
	u.sender = newSender(st, u.composer, runner, u.started)
	u.footer = newFooterFeed(st, u.layout.ownFooter)
	u.tabStatus = &tabStatus{common: st, terminal: options.Terminal, process: options.Process}
	u.attachment = attachment{u, options.Process}
	u.keyboard = newKeyboard(u)
	u.composer.onKey = u.keyboard.handle
	u.composer.own.OnSubmit = func(text string) { u.submit(text, harness.Steer) }

	st.screen.OnCopy, st.screen.OnLink = u.desktop.copy, u.desktop.open
	st.screen.OnColors = u.display.themes.setColors
	st.screen.SetTranscript(st.transcript)
	st.screen.SetDock(u.layout.dock())
	st.screen.SetFocus(u.composer)
	u.display.load()
	return u
}

// submit acts on what the user entered: a built-in command, a shell command, or something for the session.
func (u *ui) submit(text string, delivery harness.Delivery) {
	if text == "" {
		return
	}
	u.screen.ScrollToBottom()
	name, arguments, isCommand := command.Parse(text)
	if builtin, ok := command.Find(name, u.session.Commands()...); ok && isCommand && (arguments == "" || builtin.ArgumentHint != "") {
		u.commands.run(builtin, arguments)
		return
	}
	u.composer.remember(text)
	if script, hidden, ok := command.ParseShell(text); ok {
		u.runShell(script, hidden)
		return
	}
	u.sender.sendTyped(harness.Input{Text: text, Images: u.composer.imagesIn(text), Delivery: delivery})
}
