// Package replay takes a stored session through today's set-up, with no request
// sent and no tool run, and finds the first place where the model would have
// been sent something else or a gate would have decided otherwise.
package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/conversation/outline"
	"github.com/tau/tau/internal/conversation/supervise"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/session"
)

// Result is the outcome of a replay.
type Result struct {
	Requests, Calls int // how many were compared
	// Skipped names the extensions' commands that ran, up to here, in the recording and not in the replay.
	Skipped []string
	// Difference is the first one, or nil.
	Difference *Difference
}

// Difference is something that would go otherwise today.
type Difference struct {
	EntryID string
	What    string // such as "the system prompt of request 3"
	Diff    string // unified, from the recording to today
	// InPrompt says that [Replay.IgnorePrompt] would pass over it.
	InPrompt bool
}

// Replay compares one recorded session. Make it before its stand-in, a session
// with an empty store in memory that uses [NoProvider] and [Replay.Frontend].
type Replay struct {
	// IgnorePrompt compares neither the system prompt nor the tools.
	IgnorePrompt bool

	recorded *session.Session
	gates    map[callKey]outline.Gate
	results  map[callKey]*session.Entry
	answers  []outline.Answer // those left for the gate that is being asked
	asked    bool             // some gate asked the user

	live     *harness.Session
	space    *workspace.Workspace // of live
	copies   map[string]string    // the id in the live session of each recorded entry
	outliner outline.Outliner
	result   Result
	// stale says that extensions stored state between runs, as their commands do. They read it when they are reloaded.
	stale bool
}

// callKey identifies a tool call. Some servers use the same ids in every reply.
type callKey struct {
	reply *session.Entry
	id    string
}

// New prepares the replay of a session.
func New(recorded *session.Session) *Replay {
	r := &Replay{recorded: recorded, gates: map[callKey]outline.Gate{}, results: map[callKey]*session.Entry{}, copies: map[string]string{}}
	for _, entry := range recorded.Entries() {
		var gate outline.Gate
		if outline.Read(entry, outline.GateEntry, &gate) {
			r.gates[callKey{replyBefore(entry), gate.ToolCallID}] = gate
			r.asked = r.asked || len(gate.Answers) > 0
		} else if entry.Role() == "toolResult" {
			if result, ok := entry.Message().(*ai.ToolResultMessage); ok {
				r.results[callKey{replyBefore(entry), result.ToolCallID}] = entry
			}
		}
	}
	return r
}

func replyBefore(entry *session.Entry) *session.Entry {
	for entry != nil && entry.Role() != "assistant" {
		entry = entry.Parent()
	}
	return entry
}

// Frontend stands in for the user, and gives gates the recorded answers.
func (r *Replay) Frontend() harness.Frontend {
	if !r.asked {
		return harness.Frontend{}
	}
	return harness.Frontend{Mode: "rpc", Ask: func(context.Context, harness.Dialog) (string, bool) {
		if len(r.answers) == 0 {
			return "", false
		}
		answer := r.answers[0]
		r.answers = r.answers[1:]
		return answer.Choice, answer.OK
	}}
}

// Run goes through every branch, in the order in which it was written.
func (r *Replay) Run(ctx context.Context, live *harness.Session, space *workspace.Workspace) (Result, error) {
	r.live, r.space = live, space
	entries := r.recorded.Entries()
	for len(entries) > 0 && r.result.Difference == nil {
		end := 1
		for end < len(entries) && !opensRun(entries[end]) {
			end++
		}
		if err := r.play(ctx, entries[:end]); err != nil {
			return r.result, err
		}
		entries = entries[end:]
	}
	return r.result, nil
}

func inputOf(entry *session.Entry) (input outline.Input) {
	outline.Read(entry.Parent(), outline.InputEntry, &input)
	return input
}

func opensRun(entry *session.Entry) bool {
	if entry.Type() == session.TypeCustomMessage {
		return inputOf(entry).Opens
	}
	return entry.Role() == "user" && !inputOf(entry).Joined
}

// play compares the entries from the start of one run to the start of the next.
func (r *Replay) play(ctx context.Context, entries []*session.Entry) error {
	if err := r.moveToParent(entries[0]); err != nil {
		return err
	}
	if r.stale {
		if err := r.live.Reload(ctx); err != nil {
			return err
		}
		r.stale = false
	}
	r.useChoices(ctx)
	return r.live.DryRun(ctx, func(ctx context.Context, dry *harness.DryRun) error {
		if opensRun(entries[0]) {
			r.result.Skipped = slices.Compact(slices.Sorted(slices.Values(append(r.result.Skipped, inputOf(entries[0]).Commands...))))
			r.compareOpening(ctx, dry, entries)
		}
		for _, entry := range entries {
			if err := r.step(ctx, dry, entry); err != nil || r.result.Difference != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

func (r *Replay) step(ctx context.Context, dry *harness.DryRun, entry *session.Entry) error {
	reply, isReply := entry.Message().(*ai.AssistantMessage)
	if isReply {
		r.useModel(ctx, reply.Provider, reply.Model)
	}
	if err := r.moveToParent(entry); err != nil {
		return err
	}
	if isReply && wasRequested(reply) {
		r.compareRequest(ctx, dry, entry)
	} else if entry.Role() == "user" {
		r.compareExpansion(entry)
	}
	if err := r.copy(ctx, entry); err != nil {
		return err
	}
	if isReply && !reply.Failed() && reply.StopReason != ai.StopLength {
		r.compareGates(ctx, dry, entry, reply)
	}
	r.stale = !isReply && (r.stale || isExtensionState(entry))
	return nil
}

// wasRequested reports whether a whole request led to a reply. Tau makes none
// when it stops a run, and an abort before any answer may have cut the making of one short.
func wasRequested(reply *ai.AssistantMessage) bool {
	return reply.RawStopReason != supervise.Stopped && (reply.StopReason != ai.StopAborted || len(reply.Content) > 0)
}

func isExtensionState(entry *session.Entry) bool {
	if entry.Type() != session.TypeCustom {
		return false
	}
	data, _ := entry.Data() // copy has reported an entry that cannot be read
	custom, ok := data.(*session.Custom)
	return ok && custom.CustomType != outline.ShapeEntry && custom.CustomType != outline.GateEntry && custom.CustomType != outline.InputEntry
}

func (r *Replay) differ(entry *session.Entry, diff, format string, args ...any) {
	if r.result.Difference == nil {
		r.result.Difference = &Difference{EntryID: entry.ID(), What: fmt.Sprintf(format, args...), Diff: strings.TrimRight(diff, "\n")}
	}
}
