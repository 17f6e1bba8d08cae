package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/conversation/outline"
	"github.com/tau/tau/session"
)

func diff(recorded, today string) string {
	return udiff.Unified("recorded", "today", recorded+"\n", today+"\n")
}

// compareUnits reports the recorded units, as far as they can be shown, against today's.
func (r *Replay) compareUnits(entry *session.Entry, what string, recorded, today []outline.Unit) {
	known := map[string]outline.Unit{}
	for _, unit := range today {
		known[unit.Hash] = unit
	}
	texts := func(units []outline.Unit) string {
		var lines []string
		for _, unit := range units {
			if unit.Text == nil {
				unit.Text = known[unit.Hash].Text
			}
			if unit.Text == nil {
				lines = append(lines, "(an extension's text, of which the session keeps only the hash "+unit.Hash+")")
			} else {
				lines = append(lines, unit.Text())
			}
		}
		return strings.Join(lines, "\n")
	}
	r.differ(entry, diff(texts(recorded), texts(today)), "%s", what)
}

// compareOpening begins a run, and compares the messages that extensions add to it.
func (r *Replay) compareOpening(ctx context.Context, dry *harness.DryRun, run []*session.Entry) {
	var hashes []string
	var today, recorded []outline.Unit
	for _, added := range dry.Begin(ctx, run[0].Message()).Added {
		today = append(today, outline.MessageUnit(added))
		hashes = append(hashes, today[len(today)-1].Hash)
	}
	want := inputOf(run[0]).Added
	if slices.Equal(want, hashes) {
		return
	}
	for _, entry := range run {
		if entry.Type() != session.TypeCustomMessage {
			continue
		}
		if unit := outline.MessageUnit(entry.Message()); slices.Contains(want, unit.Hash) {
			recorded = append(recorded, unit)
		}
	}
	r.compareUnits(run[0], fmt.Sprintf("what extensions add before request %d", r.result.Requests+1), recorded, today)
}

func (r *Replay) compareExpansion(entry *session.Entry) {
	typed := inputOf(entry).Text
	user, ok := entry.Message().(*ai.UserMessage)
	if typed == "" || !ok {
		return
	}
	today, err := r.space.Resources().Expand(typed)
	if err != nil {
		today = err.Error()
	}
	if today = r.asRecorded(today); today != user.Content.Text() {
		r.differ(entry, diff(user.Content.Text(), today), "what %s expands to", strings.Fields(typed)[0])
	}
}

// asRecorded names the project's folder as the recording does, so that a session replays in another checkout.
func (r *Replay) asRecorded(text string) string {
	if then := r.recorded.Header().CWD; then != "" && len(r.live.Dir()) > 1 {
		return strings.ReplaceAll(text, r.live.Dir(), then)
	}
	return text
}

func (r *Replay) compareRequest(ctx context.Context, dry *harness.DryRun, entry *session.Entry) {
	r.result.Requests++
	var recorded outline.Shape
	outline.Read(entry.Parent(), outline.ShapeEntry, &recorded)
	stored := r.live.Store().Context().Messages
	r.activateTools(ai.CurrentSystem(stored).ToolsAdded, recorded.ToolsPicked)
	draft := dry.Request(ctx, false)
	base, sent := r.outliner.Of(stored), r.outliner.Of(draft.Messages)
	sent.Prompt = outline.Lines(r.asRecorded(ai.CurrentSystem(draft.Messages).Prompt()))
	today, then := outline.ShapeOf(base, sent), recorded.Apply(base)
	of := fmt.Sprintf(" of request %d", r.result.Requests)
	switch {
	case !r.IgnorePrompt && !today.Prompt.Equal(recorded.Prompt):
		r.compareUnits(entry, "the system prompt"+of, then.Prompt, sent.Prompt)
		r.result.Difference.InPrompt = true
	case !r.IgnorePrompt && !today.Tools.Equal(recorded.Tools):
		r.compareUnits(entry, "the tools"+of, then.Tools, sent.Tools)
	case !today.Messages.Equal(recorded.Messages):
		r.compareUnits(entry, "the messages"+of, then.Messages, sent.Messages)
	default:
		r.comparePayload(entry, "what extensions change in the body"+of, recorded.Payload, draft)
	}
}

// activateTools stands in for what does not run: the search that made deferred
// tools active or, if picked, whatever chose all of the declared ones.
func (r *Replay) activateTools(declared []ai.Tool, picked bool) {
	var active []string
	if !picked {
		active = r.live.ActiveTools()
	}
	for _, tool := range r.live.Tools() {
		if (picked || tool.Exposure.OnDemand()) && slices.ContainsFunc(declared, func(d ai.Tool) bool { return d.Name == tool.Name }) {
			active = append(active, tool.Name)
		}
	}
	r.live.SetActiveTools(active)
}

func (r *Replay) comparePayload(entry *session.Entry, what string, recorded map[string]string, draft *harness.Draft) {
	today := map[string]string{}
	if draft.Payload != nil {
		today = outline.PayloadChanges(draft.Encoded, draft.Payload)
	}
	if maps.Equal(recorded, outline.Hashed(today)) {
		return
	}
	var then, now []outline.Unit
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		then = append(then, outline.Unit{Hash: recorded[name] + " of " + name})
	}
	for _, name := range slices.Sorted(maps.Keys(today)) {
		now = append(now, outline.Unit{Hash: outline.Hash(today[name]) + " of " + name, Text: func() string { return name + ": " + today[name] }})
	}
	r.compareUnits(entry, what, then, now)
}

func (r *Replay) compareGates(ctx context.Context, dry *harness.DryRun, entry *session.Entry, reply *ai.AssistantMessage) {
	for _, call := range reply.Content.ToolCalls() {
		recorded := r.gates[callKey{entry, call.ID}]
		result := r.results[callKey{entry, call.ID}]
		// A call that has no result, or was cut short, may never have reached a gate.
		if result == nil || recorded.Aborted {
			return
		}
		r.answers = recorded.Answers
		before, after, refusal := dry.Gate(ctx, call)
		if before == nil {
			continue
		}
		r.result.Calls++
		var recordedRefusal *agent.Result
		if message, ok := result.Message().(*ai.ToolResultMessage); ok && recorded.Blocked {
			recordedRefusal = &agent.Result{Content: message.Content}
		}
		then := decision(recordedRefusal, recorded.Rewritten)
		if now := decision(refusal, outline.Rewritten(before, after)); now != then {
			if refusal == nil {
				now += "\n" + outline.Canonical(after)
			}
			r.differ(entry, diff(then, now), "what gates decide about %s %s", call.Name, outline.Canonical(call.Arguments))
		}
	}
}

func decision(refusal *agent.Result, rewritten string) string {
	switch {
	case refusal != nil:
		return "blocked: " + refusal.Content.Text()
	case rewritten != "":
		return "allowed, with other arguments (hash " + rewritten + ")"
	}
	return "allowed"
}
