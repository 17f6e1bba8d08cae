package agent

import (
	"context"
	"slices"

	"github.com/tau/tau/ai"
)

const maxCutOff = 3

// answerCalls runs the calls of a reply and adds their results. Another turn
// is due if there were any, unless all of them ask to end the run, or the model
// keeps reaching the output limit: each such reply costs the most and does nothing.
func (r *run) answerCalls(ctx context.Context, tools []Tool, reply *ai.AssistantMessage) ([]*ai.ToolResultMessage, Decision) {
	var jobs []*job
	for _, call := range reply.Content.ToolCalls() {
		job := newJob(tools, call, "")
		job.cutOff = reply.StopReason == ai.StopLength
		jobs = append(jobs, job)
	}
	groups := [][]*job{jobs}
	if slices.ContainsFunc(jobs, func(j *job) bool { return j.tool != nil && j.tool.Sequential }) {
		groups = slices.Collect(slices.Chunk(jobs, 1))
	}
	var results []*ai.ToolResultMessage
	for i, group := range groups {
		if i > 0 { // then each group is one job
			jobs[i].held = jobs[i-1].held || jobs[i-1].unfinished()
		}
		results = append(results, r.answerTogether(ctx, group)...)
	}
	if r.cutOff++; reply.StopReason != ai.StopLength {
		r.cutOff = 0
	}
	if r.cutOff < maxCutOff && slices.ContainsFunc(jobs, func(j *job) bool { return !j.result.Terminate }) {
		return results, Continue
	}
	return results, Proceed
}

// answerTogether checks the calls one by one, so that a gate's questions come
// in order, then runs them at once. Results are announced in the order of the
// calls, but one that has to wait for that is stored at once, in case the
// process dies first.
func (r *run) answerTogether(ctx context.Context, jobs []*job) []*ai.ToolResultMessage {
	for _, job := range jobs {
		r.admit(ctx, job)
	}
	finished := r.start(ctx, jobs)
	messages := make(map[*job]*ai.ToolResultMessage, len(jobs))
	var last *job
	for waiting := len(jobs); waiting > 0; waiting-- {
		last = <-finished
		messages[last] = last.message()
		if waiting > 1 {
			r.History.Append(messages[last])
		}
	}
	results := make([]*ai.ToolResultMessage, len(jobs))
	for i, job := range jobs {
		r.emit(ctx, &MessageStart{Message: messages[job]})
		results[i] = finalForm(r.finish(ctx, messages[job], job != last), messages[job])
	}
	return results
}
