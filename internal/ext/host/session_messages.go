package host

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/session"
)

func (s *sessionObject) messageMethods() protocol.Object {
	return protocol.Object{ // protocol: <session>
		"sendMessage":     protocol.Action(s.sendMessage),
		"sendUserMessage": protocol.Action(s.sendUserMessage),
		"preview":         protocol.Func(s.preview),
	}
}

type sending struct {
	Path        string            `json:"path"`
	Message     *ai.CustomMessage `json:"message"`
	Content     ai.Contents       `json:"content"`
	DeliverAs   harness.Delivery  `json:"deliverAs"`
	TriggerTurn *bool             `json:"triggerTurn"`
	Expand      bool              `json:"expandPromptTemplates"`
	// Wait makes a call of it that ends with the run, and has errors of its own.
	Wait bool `json:"wait"`
}

func (m sending) mode() harness.SendMode {
	switch {
	case m.DeliverAs == "nextTurn":
		return harness.SendWithNextPrompt
	case m.TriggerTurn == nil:
		return harness.SendNow
	case *m.TriggerTurn:
		return harness.SendAndRun
	}
	return harness.SendQuietly
}

func (s *sessionObject) sendMessage(ctx context.Context, m sending) error {
	if m.Message == nil {
		return errors.New("there is no message to send")
	}
	return s.finish(ctx, m, "send_message", s.Send(s.dryRun.contextOr(ctx), m.Message, m.mode(), m.DeliverAs))
}

// sendUserMessage only queues the message, because it passes the input handlers in JavaScript.
func (s *sessionObject) sendUserMessage(ctx context.Context, m sending) error {
	if harness.IsDryRun(s.dryRun.contextOr(ctx)) {
		return nil
	}
	input := harness.Input{Text: m.Content.Text(), Images: m.Content.Images(), Delivery: m.DeliverAs, Literal: !m.Expand, Source: "extension"}
	submit := func(ctx context.Context) error {
		_, err := s.Submit(ctx, input)
		return s.finish(ctx, m, "send_user_message", err)
	}
	if m.Wait {
		return submit(ctx)
	}
	task := func() { _ = submit(s.process.Conn.Context()) } // finish has reported it
	if m.Expand && s.isCommand(input.Text) {
		s.deliveries.add(func() { crash.Go(task) }) // a command can take long, and send messages itself
	} else {
		s.deliveries.add(task)
	}
	return nil
}

func (s *sessionObject) isCommand(text string) bool {
	for _, command := range s.Commands() {
		if command.Run != nil && strings.HasPrefix(text+" ", "/"+command.Name+" ") {
			return true
		}
	}
	return false
}

func (s *sessionObject) finish(ctx context.Context, m sending, event string, err error) error {
	switch {
	case m.Wait && err == nil:
		return s.Wait(ctx)
	case m.Wait:
		return err
	case err != nil && !errors.Is(err, harness.ErrClosed):
		s.api.For(harness.Source{Path: m.Path}).Report(event, err)
	}
	return nil
}

type preview struct {
	Entries     []piapi.ProjectedEntry `json:"contextEntries"`
	Messages    []ai.Message           `json:"contextMessages"`
	Sent        []ai.Message           `json:"llmMessages"`
	Pending     []ai.Message           `json:"pendingMessages"`
	CanContinue bool                   `json:"canContinue"`
}

// preview returns the context as it would be with the entries that a boundary's handlers have proposed.
func (s *sessionObject) preview(_ context.Context, drafts []json.RawMessage) (_ *preview, err error) {
	store := s.Store()
	if len(drafts) > 0 {
		if store, err = store.Fork(store.Leaf().ID(), session.Options{}); err != nil {
			return nil, err
		}
	}
	for _, draft := range drafts {
		data, err := piapi.DecodeData(draft)
		if err == nil {
			_, err = store.Append(data)
		}
		if err != nil {
			return nil, err
		}
	}
	projection, queued := piapi.Project(store.Context()), s.Queued()
	var pending []ai.Message
	for _, text := range append(queued.Steering, queued.FollowUp...) {
		pending = append(pending, ai.NewUserMessage(text))
	}
	sent := ai.ForModel(projection.Messages)
	canContinue := len(pending) > 0 || len(sent) > 0 && sent[len(sent)-1].Role() != "assistant"
	return &preview{projection.Entries, projection.Messages, sent, pending, canContinue}, nil
}
