package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/conversation/compact"
	"github.com/tau/tau/session"
)

// Compact replaces the older part of the context by a summary, aborting any run
// first. Instructions, if not empty, say what the summary should dwell on.
func (s *Session) Compact(ctx context.Context, instructions string) (result *hook.Compaction, err error) {
	err = s.tasks.interrupt(ctx, taskCompact, func(ctx context.Context) error {
		if err := s.checkModel(); err != nil {
			return err
		}
		result, err = s.compactor.compact(ctx, &hook.BeforeCompact{Reason: hook.CompactManual, Instructions: instructions}, s.compactor.prepare())
		return err
	})
	return result, err
}

// CompactAfterTurn is like [Session.Compact], but leaves a run going. It returns at once, and the run
// compacts before its next request or at its end, unless it is aborted. Without a run it does nothing and reports false.
func (s *Session) CompactAfterTurn(instructions string) bool {
	return s.tasks.joinIfRunning(func() { s.inbox.compactions.push(instructions) })
}

func (r *run) compactIfAsked(ctx context.Context) {
	if asked := r.inbox.compactions.drain(); len(asked) > 0 && ctx.Err() == nil {
		before := &hook.BeforeCompact{Reason: hook.CompactManual, Instructions: strings.TrimSpace(strings.Join(asked, "\n"))}
		_, _ = r.compactor.compact(ctx, before, r.compactor.prepare()) // Its events tell of a failure.
	}
}

// Compacting reports whether a compaction is under way.
func (s *Session) Compacting() bool { return s.compactor.active.Load() }

// compactor says when a compaction is due, and carries it out.
type compactor struct {
	session *Session
	active  atomic.Bool
}

func (c *compactor) settings() compact.Settings {
	settings := c.session.settings().Compaction.For(c.session.Model().Ref())
	return compact.Settings{Enabled: settings.Enabled, ReserveTokens: settings.ReserveTokens, KeepRecentTokens: settings.KeepRecentTokens}
}

func (c *compactor) prepare() *compact.Preparation {
	return compact.Prepare(c.session.Store().Context(), c.settings(), c.session.Model().ContextWindow)
}

func (c *compactor) due() bool {
	return c.settings().Due(c.session.contextTokens(), c.session.Model().ContextWindow)
}

func (r *run) compactIfFull(ctx context.Context) {
	r.compactIfAsked(ctx)
	if r.compactionFailed || ctx.Err() != nil || r.reasonToStop() != nil || !r.compactor.due() {
		return
	}
	if preparation := r.compactor.prepare(); preparation != nil {
		_, err := r.compactor.compact(ctx, &hook.BeforeCompact{Reason: hook.CompactThreshold}, preparation)
		r.compactionFailed = err != nil
	}
}

// cutByWindow reports whether a reply ended for the lack of room in the window, and not at the
// model's own limit on output. Near the end of the window, requests ask for less than that limit.
func (r *run) cutByWindow(reply *ai.AssistantMessage) bool {
	if reply.StopReason != ai.StopLength {
		return false
	}
	tokens, window := compact.UsageTokens(reply.Usage), r.model.ContextWindow
	return window > 0 && tokens >= window-window/100 || reply.Usage.Output < r.model.MaxTokens && r.compactor.settings().Due(tokens, window)
}

// overflowed reports whether the latest reply failed or was cut short for the lack of room.
func (r *run) overflowed() bool {
	if r.last.StopReason == ai.StopEnd || r.last.StopReason == ai.StopToolUse {
		return false
	}
	failure := ai.Classify(r.last, r.model)
	return failure != nil && failure.Kind == ai.FailureOverflow || r.cutByWindow(r.last) && len(r.last.Content.ToolCalls()) == 0
}

// recoverFromOverflow makes room after a reply failed for the lack of it, and reports whether to ask again.
func (r *run) recoverFromOverflow(ctx context.Context) bool {
	if !r.overflowed() || r.recovered || !r.compactor.settings().Enabled {
		return false
	}
	r.recovered = true
	r.history.omit(r.last)
	if r.withdrawOversized() {
		return false
	}
	if r.reasonToStop() != nil {
		return true // the next turn only says why the run stops, and needs no summary
	}
	preparation := compact.PrepareAfterOverflow(r.Store().Context(), r.compactor.settings(), r.Model().ContextWindow)
	_, err := r.compactor.compact(ctx, &hook.BeforeCompact{Reason: hook.CompactOverflow, WillRetry: true}, preparation)
	return err == nil
}

// withdrawOversized takes an unanswered message that no request could hold out
// of the context, where it would fail every later one. It reports whether there was one.
func (r *run) withdrawOversized() bool {
	window := r.Model().ContextWindow
	for _, message := range slices.Backward(r.history.Messages()) {
		if reply, ok := message.(*ai.AssistantMessage); ok && !reply.Failed() {
			break
		}
		if tokens := compact.Tokens(message); message.Role() == "user" && window > 0 && tokens > window {
			r.history.omit(message)
			r.Warn(fmt.Sprintf("The message has about %d tokens and the model takes %d, so it is left out from now on. Let the model read it from a file in parts.", tokens, window))
			return true
		}
	}
	return false
}

// compact carries a compaction out, with all its events. The preparation is nil if there is nothing to cut.
func (c *compactor) compact(ctx context.Context, before *hook.BeforeCompact, preparation *compact.Preparation) (*hook.Compaction, error) {
	s := c.session
	c.active.Store(true)
	s.bus.publish(&CompactionStart{Reason: before.Reason})
	entry, result, err := c.summarizeAndStore(ctx, before, preparation)
	c.active.Store(false)
	end := &CompactionEnd{Reason: before.Reason, Result: result, WillRetry: before.WillRetry && err == nil}
	fromExtension := before.Compaction != nil
	if err == nil {
		s.registry().notify(ctx, &hook.Compacted{Entry: entry, FromExtension: fromExtension, Reason: before.Reason, WillRetry: before.WillRetry})
		s.bus.publish(end)
		return result, nil
	}
	if end.Aborted = errors.Is(err, ErrCancelled) || ctx.Err() != nil; end.Aborted {
		err = ErrCancelled
	} else {
		end.ErrorMessage = err.Error()
	}
	s.bus.publish(end)
	s.registry().notify(ctx, &hook.CompactFailed{
		Reason: before.Reason, ErrorMessage: end.ErrorMessage, Aborted: end.Aborted, WillRetry: before.WillRetry, FromExtension: fromExtension,
	})
	return nil, err
}

func (c *compactor) summarizeAndStore(ctx context.Context, before *hook.BeforeCompact, preparation *compact.Preparation) (*session.Entry, *hook.Compaction, error) {
	s := c.session
	if leaf := s.Store().Leaf(); preparation == nil && leaf != nil && leaf.Type() == session.TypeCompaction {
		return nil, nil, errAlreadyCompacted
	} else if preparation == nil {
		return nil, nil, errNothingToCompact
	}
	if registry := s.registry(); registry.wants(before) {
		before.Preparation = jsonx.Must(preparation)
		registry.notify(ctx, before)
	}
	if before.Cancel || ctx.Err() != nil {
		return nil, nil, ErrCancelled
	}
	data, err := c.summaryFor(ctx, before, preparation)
	if err != nil {
		return nil, nil, err
	}
	entry, err := s.history.append(data)
	if err != nil {
		return nil, nil, err
	}
	return entry, &hook.Compaction{
		Summary: data.Summary, FirstKeptEntryID: cmp.Or(data.FirstKeptEntryID, entry.ID()), TokensBefore: data.TokensBefore,
		TokensAfter: s.contextTokens(), Usage: data.Usage, Details: data.Details,
	}, nil
}

func (c *compactor) summaryFor(ctx context.Context, before *hook.BeforeCompact, preparation *compact.Preparation) (*session.Compaction, error) {
	own := before.Compaction
	if own == nil {
		job := c.session.newSummary(SummaryRetryStart{Source: "compaction", Reason: before.Reason})
		data, err := job.Compact(ctx, preparation, before.Instructions)
		job.finish(err)
		return data, err
	}
	if strings.TrimSpace(own.Summary) == "" {
		return nil, errors.New("an extension's summary is empty")
	}
	if own.FirstKeptEntryID != "" {
		if err := c.session.history.checkOnBranch(own.FirstKeptEntryID); err != nil {
			return nil, err
		}
	}
	return &session.Compaction{
		Summary: own.Summary, FirstKeptEntryID: own.FirstKeptEntryID, TokensBefore: own.TokensBefore, Usage: own.Usage, Details: own.Details, FromHook: true,
	}, nil
}
