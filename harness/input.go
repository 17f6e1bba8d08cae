package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/conversation/backstage"
)

// Delivery says when a message joins a run that is under way.
type Delivery string

// The deliveries.
const (
	Steer    Delivery = "steer"    // before the next request
	FollowUp Delivery = "followUp" // when the run would otherwise end
)

// Input is something that the user says.
type Input struct {
	Text   string
	Images []ai.Image
	// Delivery is required during a run. During a compaction it makes the input wait
	// in the queue of follow-ups, from which it can be taken back. Otherwise it is ignored.
	Delivery Delivery
	// Hold queues the input by its Delivery even when there is no run, and starts none.
	Hold bool
	// Literal leaves a leading /command, /template or /skill:name as it is.
	Literal bool
	// Source is what extensions see as the input's origin: "interactive", the default, "rpc" or "extension".
	Source string
	// Accepted, if set, is called before the first event of a run that the input starts.
	Accepted func()
}

// Disposition is what became of an input.
type Disposition string

// The dispositions.
const (
	Started Disposition = "started" // it started a run
	Queued  Disposition = "queued"
	Handled Disposition = "handled" // an extension consumed it
)

// Prompt sends a message and waits until the session has nothing more to do.
// It returns the last reply, which is nil if an extension answered instead. If
// that reply failed, the error says why; for an aborted run it is [ErrCancelled].
// When ctx ends, the run is aborted.
func (s *Session) Prompt(ctx context.Context, text string, images ...ai.Image) (*ai.AssistantMessage, error) {
	var reply *ai.AssistantMessage
	var aborted bool
	unsubscribe := s.Subscribe(func(event Event) {
		switch event := event.(type) {
		case *agent.TurnEnd:
			reply = event.Message
		case *Settled:
			aborted = event.Aborted
		}
	})
	defer unsubscribe()
	if _, err := s.Submit(ctx, Input{Text: text, Images: images}); err != nil {
		return nil, err
	}
	if err := s.Wait(ctx); err != nil {
		s.Abort()
		_ = s.Wait(context.WithoutCancel(ctx)) // it cannot fail
		return reply, err
	}
	switch {
	case aborted:
		return reply, fmt.Errorf("the run was %w", ErrCancelled)
	case reply != nil && reply.Failed():
		return reply, errors.New(reply.ErrorMessage)
	}
	return reply, nil
}

// Submit takes an input: it runs an extension's command to its end, or starts
// or joins a run and returns at once. The run outlives ctx.
func (s *Session) Submit(ctx context.Context, in Input) (Disposition, error) {
	if IsDryRun(ctx) {
		return Handled, nil
	}
	registry, err := s.loader.loadedRegistry(ctx)
	if err != nil {
		return "", err
	}
	if in.Source != "extension" && !s.Running() {
		s.budget.Renew()
	}
	if command, arguments, found := s.commandIn(in); found && in.Hold {
		return "", fmt.Errorf("/%s is an extension's command and cannot be queued", command.Name)
	} else if found {
		s.runCommand(ctx, command, arguments)
		return Handled, nil
	}
	if in.Delivery != "" && in.Delivery != Steer && in.Delivery != FollowUp {
		return "", fmt.Errorf("the delivery must be %q or %q, not %q", Steer, FollowUp, in.Delivery)
	}
	message, err := s.interpret(ctx, registry, in)
	switch {
	case err != nil:
		return "", err
	case message == nil:
		return Handled, nil
	case in.Hold:
		s.inbox.queue(in.Delivery).Push(message)
		s.inbox.announce()
		return Queued, nil
	}
	return s.deliver(message, in.Delivery, in.Accepted)
}

// interpret turns an input into a message, or into nil if an extension consumed it.
func (s *Session) interpret(ctx context.Context, registry *registry, in Input) (*ai.UserMessage, error) {
	event := &hook.Input{Text: in.Text, Images: in.Images, Source: cmp.Or(in.Source, "interactive")}
	if s.Running() {
		event.Delivery = string(in.Delivery)
	}
	if registry.notify(ctx, event); event.Handled || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	text := event.Text
	if !in.Literal {
		var err error
		if text, err = s.workspace().Resources().Expand(text); err != nil {
			return nil, err
		}
	}
	if strings.TrimSpace(text) == "" && len(event.Images) == 0 {
		return nil, errors.New("the message is empty")
	}
	message := ai.NewUserMessage(text, event.Images...)
	if text != event.Text && !IsDryRun(ctx) {
		s.recorder.typed.Store(ai.Message(message), event.Text)
	}
	return message, nil
}

// deliver starts a run with a message, or queues it for the run that is under way.
func (s *Session) deliver(message ai.Message, delivery Delivery, accepted func()) (Disposition, error) {
	if s.user.purpose != backstage.ToRun {
		return Handled, nil
	}
	if err := cmp.Or(s.checkModel(), s.budget.Priced(s.Model()), s.budget.Enforced()); err != nil {
		return "", err
	}
	held := delivery != "" && message.Role() == "user" && s.tasks.current(taskCompact) != nil
	if held {
		delivery = FollowUp // One queue keeps all that is held in order.
	}
	t, err := s.tasks.startOrJoin(s.life, func() error {
		if delivery == "" {
			return errNoDelivery
		}
		s.inbox.queue(delivery).Push(message)
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case t == nil:
		s.inbox.announce()
		return Queued, nil
	case held:
		s.inbox.followUps.Push(message)
		s.inbox.announce()
		crash.Go(func() { s.run(t, nil) })
		return Queued, nil
	case accepted != nil:
		accepted()
	}
	crash.Go(func() { s.run(t, message) })
	return Started, nil
}

// SendMode says what a custom message does to the session.
type SendMode int

// The ways to send a custom message.
const (
	SendNow            SendMode = iota // store it now, or during a run deliver it
	SendAndRun                         // start a run with it, or during a run deliver it
	SendQuietly                        // store it now, or during a run when the turn ends
	SendWithNextPrompt                 // hold it until the user starts a run
)

// Send adds an extension's message to the conversation. The delivery is [Steer] if empty.
func (s *Session) Send(ctx context.Context, message *ai.CustomMessage, mode SendMode, delivery Delivery) error {
	if IsDryRun(ctx) {
		return nil
	}
	stamped := *message
	stamped.Timestamp = cmp.Or(stamped.Timestamp, ai.Now())
	delivery = cmp.Or(delivery, Steer)
	switch mode {
	case SendAndRun:
		_, err := s.deliver(&stamped, delivery, nil)
		return err
	case SendWithNextPrompt:
		s.inbox.nextPrompt.push(&stamped)
	case SendQuietly:
		s.storeBetweenTurns(ctx, &stamped)
	case SendNow:
		if !s.tasks.joinIfRunning(func() { s.inbox.queue(delivery).Push(&stamped) }) {
			s.storeAside(ctx, &stamped)
		}
	}
	return nil
}

// storeBetweenTurns keeps a message from landing between a call and its result.
func (s *Session) storeBetweenTurns(ctx context.Context, message ai.Message) {
	if !s.tasks.joinIfRunning(func() { s.inbox.afterTurn.push(message) }) {
		s.storeAside(ctx, message)
	}
}

// storeAside stores a message that is no part of a turn.
func (s *Session) storeAside(ctx context.Context, message ai.Message) {
	s.history.Append(message)
	if _, custom := message.(*ai.CustomMessage); custom {
		s.relay(ctx, &agent.MessageStart{Message: message})
		s.registry().notify(ctx, &hook.MessageEnd{Message: message})
		s.bus.publish(&agent.MessageEnd{Message: message})
	}
}
