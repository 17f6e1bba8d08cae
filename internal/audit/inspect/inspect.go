// Package inspect takes a session's next request apart, without sending or
// storing anything, to show where each part came from and what it costs.
package inspect

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/outline"
	"github.com/tau/tau/internal/workspace/resource"
	"github.com/tau/tau/session"
)

// Report describes a request. Its text is anyone's: sanitize it for a terminal.
type Report struct {
	Model  *ai.Model
	Parts  []Part
	Tokens int // the sum of the parts' estimates
	// Payload is the request's body, or nil if an extension speaks the provider's protocol.
	Payload []byte
	// Notes are sentences about the request as a whole, such as where the cache stops helping.
	Notes []string
}

// Kind is a sort of part.
type Kind string

// The kinds, in the order of a report.
const (
	Section Kind = "section"
	File    Kind = "file"
	Skill   Kind = "skill"
	Tool    Kind = "tool"
	Message Kind = "message"
)

// Part is a piece of a request.
type Part struct {
	Kind   Kind
	Name   string
	Source string // a path, "Tau" or "session"
	// Change says what an extension did to it, such as "added by /path/x.ts". It is mostly empty.
	Change string
	Tokens int // an estimate; zero for a part that an extension removed
	Text   string
	// EntryID is set for a stored message, which [Drop] can take out of the context.
	EntryID string
	// CacheBreak marks the first part that differs from the request before; Notes say more.
	CacheBreak bool
}

// Next describes the request that an input would lead to. With the zero input,
// it describes the conversation so far. It fails with [harness.ErrBusy] during a run.
func Next(ctx context.Context, s *harness.Session, resources *resource.Set, in harness.Input) (report *Report, err error) {
	err = s.DryRun(ctx, func(ctx context.Context, dry *harness.DryRun) error {
		first, pending := ai.NewUserMessage(""), []ai.Message(nil)
		if in.Text != "" || len(in.Images) > 0 {
			if first, err = dry.Interpret(ctx, in.Text, in.Images); err != nil {
				return err
			} else if first == nil {
				return errors.New("an extension takes this input, so no request would follow")
			}
			pending = append(pending, first)
		}
		begun := dry.Begin(ctx, first)
		for _, added := range begun.Added {
			pending = append(pending, added)
		}
		report = describe(s, resources, begun, dry.Request(ctx, true, pending...))
		return ctx.Err()
	})
	return report, err
}

func describe(s *harness.Session, resources *resource.Set, begun *hook.BeforeRun, draft *harness.Draft) *Report {
	system := ai.CurrentSystem(draft.Messages)
	report := &Report{Model: s.Model(), Payload: draft.Payload, Parts: slices.Concat(
		promptParts(s, resources, begun.Steps, system.Prompt()),
		toolParts(s, system.ToolsAdded),
		messageParts(s.Store().Context(), begun.Steps, draft),
	)}
	for _, part := range report.Parts {
		report.Tokens += part.Tokens
	}
	report.notePayload(draft)
	report.noteCache(s.Store(), draft.Messages)
	if draft.CompactionDue {
		report.note("The context is full, so Tau would first replace the older messages by a summary.")
	}
	return report
}

func (r *Report) notePayload(draft *harness.Draft) {
	if draft.Payload == nil {
		return
	}
	if changes := outline.PayloadChanges(draft.Encoded, draft.Payload); len(changes) > 0 {
		by := []string{unknownExtension}
		for i, step := range draft.PayloadSteps {
			by = append(by[:i], step.By)
		}
		r.note("Then %s changed the request's %s.", list(by), list(slices.Sorted(maps.Keys(changes))))
	}
}

// Drop takes a stored message out of the context. The session's history keeps it.
func Drop(ctx context.Context, s *harness.Session, part Part) error {
	if part.EntryID == "" {
		return errors.New("only a stored message can be dropped")
	}
	_, err := s.Append(ctx, &session.ContextEdit{TargetID: part.EntryID})
	return err
}
