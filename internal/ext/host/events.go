package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/session"
)

// shutdownTimeout bounds session_shutdown, which nobody is left to abort.
const shutdownTimeout = 10 * time.Second

// subscribe asks the session for an event, once for all extensions.
func (set *extensionSet) subscribe(g registration) {
	if err := misspeltGate(g.Event); err != nil {
		set.api.For(g.Source).Report("load", err)
	}
	set.mu.Lock()
	defer set.mu.Unlock()
	if !set.subscribed[g.Event] {
		set.subscribed[g.Event] = true
		set.api.For(g.Source).Handle(g.Event, set.handle)
		if g.Event == new(agent.MessageUpdate).Type() {
			set.api.For(g.Source).Handle(new(hook.MessageEnd).Type(), set.finishUpdates)
		}
	}
}

// finishUpdates holds the end of a reply until the handlers of message_update have seen all of it.
func (set *extensionSet) finishUpdates(_ context.Context, event harness.Event) error {
	if end, ok := event.(*hook.MessageEnd); ok && end.Message.Role() == "assistant" {
		set.updates.flush()
	}
	return nil
}

func (set *extensionSet) sendUpdates(ctx context.Context, batch updateBatch) {
	set.report(batch, set.emit(ctx, batch))
}

func (set *extensionSet) handle(ctx context.Context, event harness.Event) error {
	switch event := event.(type) {
	case *agent.MessageUpdate:
		set.updates.add(ctx, event.Event, set.sendUpdates)
		return nil
	case *hook.MessageEnd:
		_ = set.finishUpdates(ctx, event) // This handler may come before that one, and it never fails.
	case *hook.ToolCall:
		err := set.gate(ctx, event)
		if err != nil && ctx.Err() != nil {
			event.Block, event.Reason = true, "The call did not run, because the run was aborted."
		} else if err != nil {
			event.Block, event.Reason = true, fmt.Sprintf("The call did not run, because an extension that checks calls failed: %v", err)
		}
		set.report(event, err)
		return nil
	case *hook.UserBash:
		return set.gate(ctx, event)
	case *hook.SessionShutdown:
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, shutdownTimeout)
		defer cancel()
	}
	set.report(event, set.emit(ctx, event))
	return nil
}

// report tells the user of a handler's fault. A crash and an abort are known already.
func (set *extensionSet) report(event harness.Event, err error) {
	if _, own := errors.AsType[*blame](err); own {
		set.api.Report(event.Type(), err)
	}
}

// emit runs an event's handlers, and applies what they changed.
func (set *extensionSet) emit(ctx context.Context, event harness.Event) error {
	l, err := set.link(ctx)
	if err != nil {
		return err
	}
	payload, err := l.encode(event)
	if err != nil {
		return err
	}
	if l.Conn.Inline(ctx) {
		// JavaScript caused the event and is blocked until this returns.
		l.Conn.Notify(l.name+".emit", payload)
		return nil
	}
	var changes json.RawMessage
	defer l.nameIfSlow(event.Type())()
	err = l.unlessStalled(ctx, l.unattended, func(ctx context.Context) error { return l.invoke(ctx, "emit", payload, &changes) })
	if err == nil && changes != nil {
		err = l.apply(event, changes)
	}
	if err != nil && !errors.Is(err, protocol.ErrClosed) && !errors.Is(err, ctx.Err()) {
		return &blame{l.locate(err), l.running.pathOf(event.Type())}
	}
	return err
}

// encode returns an event as extensions see it, which for a few is not how the JSON mode prints it.
func (l *link) encode(event harness.Event) (json.RawMessage, error) {
	var members any = event
	switch event := event.(type) {
	case *agent.TurnStart:
		members = map[string]any{"turnIndex": event.Index, "timestamp": ai.Now()}
	case updateBatch:
		members = map[string]any{"runs": event.encode(&l.steps)}
	}
	return jsonx.Tagged("type", event.Type(), members)
}

// apply takes over the members that ts/host/rules.ts returned. Decoding merges
// into maps and structs and reuses slices, so each case starts from empty ones.
// If the result is not valid, the event stays as it was.
func (l *link) apply(event harness.Event, changes []byte) error {
	switch event := event.(type) {
	case *hook.DiscoverResources:
		return replace(changes, func(next *hook.DiscoverResources) {
			event.SkillPaths = append(event.SkillPaths, next.SkillPaths...)
			event.PromptPaths = append(event.PromptPaths, next.PromptPaths...)
			event.ThemePaths = append(event.ThemePaths, next.ThemePaths...)
		})
	case *hook.BeforeRun:
		return replace(changes, func(next *hook.BeforeRun) {
			*event.Prompt = *next.Prompt
			event.Added, event.Steps = append(event.Added, next.Added...), append(event.Steps, next.Steps...)
		})
	case *hook.Context:
		return replace(changes, func(next *hook.Context) {
			event.Messages, event.Steps = next.Messages, append(event.Steps, next.Steps...)
		})
	case *hook.ContextWithSystem:
		return l.apply((*hook.Context)(event), changes)
	case *hook.ProviderRequest:
		return replace(changes, func(next *hook.ProviderRequest) {
			event.Payload, event.Steps = next.Payload, append(event.Steps, next.Steps...)
		})
	case *hook.ProviderHeaders:
		return replace(changes, func(next *hook.ProviderHeaders) { *event = *next })
	case *hook.ToolCall:
		return replace(changes, func(next *hook.ToolCall) { next.CallInfo = event.CallInfo; *event = *next })
	case *hook.ToolResult:
		return replace(changes, func(next *hook.ToolResult) { next.CallInfo, next.Input = event.CallInfo, event.Input; *event = *next })
	case *hook.MessageEnd:
		return replace(changes, func(next *session.Message) { event.Message = next.Message })
	case *hook.UserBash:
		return replace(changes, func(next *takeover) {
			if event.Result = next.Result; next.Shell != "" {
				event.Shell = piapi.Shell(l.Conn, next.Shell)
			}
		})
	}
	return invalidResult(protocol.Decode(changes, event))
}

type takeover struct {
	Result *ai.BashMessage `json:"result"`
	Shell  string          `json:"shell"`
}

func replace[T any](changes []byte, take func(next *T)) error {
	next := new(T)
	if err := protocol.Decode(changes, next); err != nil {
		return invalidResult(err)
	}
	take(next)
	return nil
}

func invalidResult(err error) error {
	if err != nil {
		return fmt.Errorf("a handler's result is not valid: %w", err)
	}
	return nil
}
