package interactive

import (
	"context"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/interactive/chrome"
	"github.com/tau/tau/internal/interactive/command"
	"github.com/tau/tau/internal/typo"
)

// outbox gets the user's messages to the session in the order in which they were
// entered. What cannot be sent goes back to the editor.
type outbox struct {
	*stage
	composer *composer
	commands *runner
	view     *chrome.Queue
	started  <-chan struct{}
	sending  serial

	queued harness.QueueUpdate
	// held wait for a compaction, during which the session has no run to queue them for.
	held []harness.Input
	// doubted is the unknown command that the user was last asked about.
	doubted string
	// submitting can stop each input that extensions are still at work on.
	submitting map[*harness.Input]context.CancelFunc
}

func newOutbox(s *stage, c *composer, commands *runner, view *chrome.Queue, started <-chan struct{}) *outbox {
	return &outbox{stage: s, composer: c, commands: commands, view: view, started: started, submitting: map[*harness.Input]context.CancelFunc{}}
}

// sendTyped is send for what the user typed, which may be a mistyped command.
func (o *outbox) sendTyped(input harness.Input) {
	name, _, isCommand := command.Parse(input.Text)
	insisted := o.doubted == input.Text
	if o.doubted = ""; !isCommand || insisted {
		o.send(input)
		return
	}
	o.inTurn(func(ctx context.Context) error {
		if _, known := o.find(name); !known {
			select { // an extension that is still loading may bring it
			case <-o.started:
			case <-ctx.Done():
			}
		}
		switch found, known := o.find(name); {
		case !known:
			o.screen.Post(func() { o.doubt(name, input.Text) })
		case found.Run != nil: // it may wait for the user, and must not hold up what follows
			o.background(func(ctx context.Context) error { return o.submit(ctx, input) })
		default:
			return o.submit(ctx, input)
		}
		return nil
	})
}

func (o *outbox) find(name string) (harness.Command, bool) {
	commands := o.session.Commands()
	if i := slices.IndexFunc(commands, func(c harness.Command) bool { return c.Name == name }); i >= 0 {
		return commands[i], true
	}
	return harness.Command{}, false
}

func (o *outbox) doubt(name, text string) {
	var names []string
	for _, c := range commandsOf(o.session) {
		names = append(names, c.Name)
	}
	advice := "There is no command /" + name + "."
	if nearest := typo.Nearest(name, names); nearest == name {
		advice = "/" + name + " takes no arguments."
	} else if nearest != "" {
		advice += " Did you mean /" + nearest + "?"
	}
	o.transcript.Status(advice + " Press " + o.look.Key("tui.input.submit") + " again to send it to the model as it is.")
	o.doubted = text
	o.composer.offer(text)
}

func (o *outbox) send(input harness.Input) {
	if o.session.Compacting() && !o.session.Running() {
		o.held = append(o.held, input)
		o.show()
		return
	}
	o.inTurn(func(ctx context.Context) error { return o.submit(ctx, input) })
}

// inTurn does work in the background, after the messages and the built-in commands that were entered before.
func (o *outbox) inTurn(work func(context.Context) error) {
	waitForCommands := o.commands.afterwards()
	o.sending.do(o.stage, func(ctx context.Context) error {
		if err := waitForCommands(ctx); err != nil {
			return err
		}
		return work(ctx)
	})
}

func (o *outbox) submit(ctx context.Context, input harness.Input) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	o.screen.Post(func() { o.submitting[&input] = cancel })
	defer o.screen.Post(func() { delete(o.submitting, &input) })
	input.Accepted = func() { o.screen.Post(o.status.StartRun) }
	_, err := o.session.Submit(ctx, input)
	if err != nil {
		o.screen.Post(func() { o.composer.offer(input.Text) })
	}
	return err
}

// release sends what waited for a compaction.
func (o *outbox) release() {
	for _, input := range o.held {
		o.sending.do(o.stage, func(ctx context.Context) error { return o.submit(ctx, input) })
	}
	o.held = nil
	o.show()
}

func (o *outbox) setQueued(queued harness.QueueUpdate) {
	o.queued = queued
	o.show()
}

func (o *outbox) show() {
	o.view.Set(o.queued.Steering, slices.Concat(o.queued.FollowUp, o.heldTexts()))
}

func (o *outbox) heldTexts() (texts []string) {
	for _, input := range o.held {
		texts = append(texts, input.Text)
	}
	return texts
}

// takeBack returns every waiting message to the editor, and reports whether there was one.
func (o *outbox) takeBack() bool {
	queued := o.session.ClearQueue()
	texts := slices.Concat(queued.Steering, queued.FollowUp, o.heldTexts())
	o.held = nil
	o.show()
	o.composer.offer(strings.Join(texts, "\n\n"))
	return len(texts) > 0
}

// cancelSubmitting stops waiting for extensions' commands and handlers of input, and reports whether there were any.
func (o *outbox) cancelSubmitting() bool {
	for _, cancel := range o.submitting {
		cancel()
	}
	return len(o.submitting) > 0
}

// abort stops what the session is doing. The messages that waited for it are the user's again.
func (o *outbox) abort() {
	o.takeBack()
	o.session.Abort()
}
