package terminal

import (
	"context"
	"slices"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/typo"
)

// sender gets the user's messages to the session in the order in which they were
// entered. What cannot be sent goes back to the editor.
type sender struct {
	*common
	composer *composer
	commands *commandRunner
	started  <-chan struct{}
	sending  workQueue

	// doubted is the unknown command that the user was last asked about.
	doubted string
	// submitting can stop each input that extensions are still at work on.
	submitting map[*harness.Input]context.CancelFunc
}

func newSender(s *common, c *composer, commands *commandRunner, started <-chan struct{}) *sender {
	return &sender{common: s, composer: c, commands: commands, started: started, submitting: map[*harness.Input]context.CancelFunc{}}
}

// sendTyped is send for what the user typed, which may be a mistyped command.
func (s *sender) sendTyped(input harness.Input) {
	name, _, isCommand := command.Parse(input.Text)
	insisted := s.doubted == input.Text
	if s.doubted = ""; !isCommand || insisted {
		s.send(input)
		return
	}
	s.inTurn(func(ctx context.Context) error {
		if _, known := s.find(name); !known {
			select { // an extension that is still loading may bring it
			case <-s.started:
			case <-ctx.Done():
			}
		}
		switch found, known := s.find(name); {
		case !known:
			s.screen.Post(func() { s.doubt(name, input.Text) })
		case found.Run != nil: // it may wait for the user, and must not hold up what follows
			s.background(func(ctx context.Context) error { return s.submit(ctx, input) })
		default:
			return s.submit(ctx, input)
		}
		return nil
	})
}

func (s *sender) find(name string) (harness.Command, bool) {
	commands := s.session.Commands()
	if i := slices.IndexFunc(commands, func(c harness.Command) bool { return c.Name == name }); i >= 0 {
		return commands[i], true
	}
	return harness.Command{}, false
}

func (s *sender) doubt(name, text string) {
	var names []string
	for _, c := range commandsOf(s.session) {
		names = append(names, c.Name)
	}
	advice := "There is no command /" + name + "."
	if nearest := typo.Nearest(name, names); nearest == name {
		advice = "/" + name + " takes no arguments."
	} else if nearest != "" {
		advice += " Did you mean /" + nearest + "?"
	}
	s.transcript.Status(advice + " Press " + s.look.Key("tui.input.submit") + " again to send it to the model as it is.")
	s.doubted = text
	s.composer.offer(text)
}

func (s *sender) send(input harness.Input) {
	s.inTurn(func(ctx context.Context) error { return s.submit(ctx, input) })
}

// inTurn does work in the background, after the messages and the built-in commands that were entered before.
// It does not wait for /compact, since the session queues what comes meanwhile where the user can see it.
func (s *sender) inTurn(work func(context.Context) error) {
	waitForCommands := s.commands.afterwards()
	s.sending.do(s.common, func(ctx context.Context) error {
		if !s.session.Compacting() {
			if err := waitForCommands(ctx); err != nil {
				return err
			}
		}
		return work(ctx)
	})
}

func (s *sender) submit(ctx context.Context, input harness.Input) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.screen.Post(func() { s.submitting[&input] = cancel })
	defer s.screen.Post(func() { delete(s.submitting, &input) })
	input.Accepted = func() { s.screen.Post(s.status.StartRun) }
	_, err := s.session.Submit(ctx, input)
	if err != nil {
		s.screen.Post(func() { s.composer.offer(input.Text) })
	}
	return err
}

// takeBack returns every waiting message to the editor, and reports whether there was one.
func (s *sender) takeBack() bool {
	waiting := command.TakeBack(s.session)
	s.composer.offer(waiting)
	return waiting != ""
}

// cancelSubmitting stops waiting for extensions' commands and handlers of input, and reports whether there were any.
func (s *sender) cancelSubmitting() bool {
	for _, cancel := range s.submitting {
		cancel()
	}
	return len(s.submitting) > 0
}

// abort stops what the session is doing. The messages that waited for it are the user's again.
func (s *sender) abort() {
	s.takeBack()
	s.session.Abort()
}
