package interactive

import (
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/crash"
	"github.com/tau/tau/internal/interactive/chrome"
	"github.com/tau/tau/internal/interactive/command"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/look"
	"github.com/tau/tau/internal/interactive/transcript"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/screen"
)

// stage is what every part of the interface works with.
type stage struct {
	// life ends when the interface does.
	life       context.Context
	session    *harness.Session
	screen     *screen.Screen
	look       *look.Look
	transcript *transcript.Transcript
	dialogs    *dialog.Stack
	status     *chrome.Status
}

// background runs work on a goroutine of its own, and shows its error.
func (s *stage) background(work func(ctx context.Context) error) {
	crash.Go(func() { s.report(work(s.life)) })
}

// report shows an error, unless it is nil or the user's own doing. Any goroutine may call it.
func (s *stage) report(err error) {
	if err == nil || errors.Is(err, harness.ErrCancelled) || errors.Is(err, context.Canceled) {
		return
	}
	s.screen.Post(func() { s.transcript.Error(err.Error()) })
}

// serial runs work in the background, one piece at a time and in the order given.
type serial struct{ last chan struct{} }

func (q *serial) do(s *stage, work func(context.Context) error) {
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

// app joins the parts. They hold the state, and it holds only them.
type app struct {
	*stage
	// started is closed when the session has started.
	started chan struct{}

	layout   *layout
	display  *display
	composer *composer
	outbox   *outbox
	footer   *footerFeed
	presence *presence
	keyboard *keyboard
	runner   *runner
	commands *command.Env
}

func newApp(ctx context.Context, s *harness.Session, options Options) *app {
	st := &stage{life: ctx, session: s, look: &look.Look{Keys: &keys.Bindings{}, Dir: s.Dir()}}
	st.screen = screen.New(options.Terminal, screen.Fullscreen, screen.Options{Keys: st.look.Keys})
	st.look.Host = st.screen
	runner := &runner{stage: st}
	st.dialogs = &dialog.Stack{Host: st.screen, Claim: runner.claim}
	st.status = chrome.NewStatus(st.look)

	a := &app{stage: st, runner: runner, started: make(chan struct{})}
	a.composer = newComposer(st)
	a.layout = newLayout(st, a.composer, options.Verbose)
	st.transcript = transcript.New(st.look, a.layout.top())
	a.display = newDisplay(st, a.composer, options)
	a.outbox = newOutbox(st, a.composer, runner, a.layout.queue, a.started)
	a.footer = newFooterFeed(st, a.layout.ownFooter)
	a.presence = &presence{stage: st, terminal: options.Terminal}
	desk := desktop{st, options.Terminal}
	a.commands = &command.Env{
		Session: s, Look: st.look, Transcript: st.transcript, Dialogs: st.dialogs, Status: st.status, Themes: a.display.themes,
		Offer: a.composer.offer, Copy: desk.copy, Open: desk.open, ApplySettings: a.display.apply, Quit: st.screen.Quit,
	}
	runner.env = a.commands
	a.keyboard = newKeyboard(a, desk)
	a.composer.onKey = a.keyboard.handle
	a.composer.own.OnSubmit = func(text string) { a.submit(text, harness.Steer) }

	st.screen.OnCopy, st.screen.OnLink = desk.copy, desk.open
	st.screen.OnColors = a.display.themes.setColors
	st.screen.SetTranscript(st.transcript)
	st.screen.SetDock(a.layout.dock())
	st.screen.SetFocus(a.composer)
	a.display.load()
	return a
}

// submit acts on what the user entered: a built-in command, a shell command, or something for the session.
func (a *app) submit(text string, delivery harness.Delivery) {
	if text == "" {
		return
	}
	a.screen.ScrollToBottom()
	name, arguments, isCommand := command.Parse(text)
	if builtin, ok := command.Find(a.session, name); ok && isCommand && (arguments == "" || builtin.ArgumentHint != "") {
		a.runner.run(builtin.Run, arguments)
		return
	}
	a.composer.remember(text)
	if script, hidden, ok := parseShell(text); ok {
		a.runShell(script, hidden)
		return
	}
	a.outbox.sendTyped(harness.Input{Text: text, Images: a.composer.imagesIn(text), Delivery: delivery})
}
