// Package supervise notices when a run is going nowhere: its replies are not
// answers, its calls repeat, or its budget is spent. It words what to tell the
// model and says when to stop. It changes no session.
package supervise

import (
	"fmt"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// The types of the custom messages in which Tau speaks to the model.
const (
	NoAnswerNote = "tau.no-answer"
	LoopNote     = "tau.loop"
)

// Stopped is the RawStopReason of the failed reply with which Tau itself ends a run. No request was sent for it.
const Stopped = "tau.stopped"

const (
	maxCorrections = 3   // how many replies in a row are sent back
	maxRestated    = 400 // the bytes of the longest request that a note repeats
	maxDescribed   = 12  // the most tools that a note lists with their arguments
	maxListed      = 60  // the most tools that a note lists at all
)

// Progress follows the turns of one run. The zero value is ready for use.
type Progress struct {
	request     string
	corrections int
	brake       brake
	stuck       error
}

// Restart forgets the turns so far, because a message from the user gives the model something new to go on.
func (p *Progress) Restart(request *ai.UserMessage) {
	*p = Progress{}
	if text := strings.TrimSpace(request.Content.Text()); len(text) <= maxRestated {
		p.request = text
	}
}

// Stuck returns why the model should not be asked again, or nil.
func (p *Progress) Stuck() error { return p.stuck }

// GiveUp makes the run [Progress.Stuck] for a reason that was found elsewhere.
func (p *Progress) GiveUp(reason error) { p.stuck = reason }

// ReviewReply takes a reply without calls and reports whether it is an answer.
// If it is not, the note tells the model so, or is nil because the run is now [Progress.Stuck].
func (p *Progress) ReviewReply(reply *ai.AssistantMessage, tools []agent.Tool) (note *ai.CustomMessage, answered bool) {
	fault := faultOf(reply, tools)
	if fault == nil {
		p.corrections, p.brake = 0, brake{}
		return nil, true
	}
	if p.corrections++; p.corrections > maxCorrections {
		p.stuck = fmt.Errorf("the model gave no answer in %d tries; its last reply %s", p.corrections, fault.summary)
		return nil, false
	}
	parts := []string{"Your reply " + fault.summary + ".", fault.advice}
	switch {
	case len(tools) == 0:
		parts = append(parts, "You have no tools. Answer in plain text.")
	case p.corrections%2 == 1: // a model that samples greedily would meet the same words with the same reply
		parts = append(parts, "If the work is done, answer in plain text.", describeTools(tools))
	default:
		parts = append(parts, describeTools(tools), "Call one of them now, or answer in plain text if the work is done.")
	}
	return newNote(NoAnswerNote, p.request, parts...), false
}

// ReviewCalls takes a turn with calls, and returns a note if the model has to be told that it repeats itself.
func (p *Progress) ReviewCalls(turn *agent.TurnEnd, tools []agent.Tool) *ai.CustomMessage {
	p.corrections = 0
	loop := p.brake.add(turn)
	if loop.rounds >= stopAtRound || loop.rounds >= tellAtRound && p.brake.notes == mostNotes {
		p.stuck = fmt.Errorf("the model is in a loop: it made %s, and went on after it was told", loop)
		return nil
	}
	if !loop.worthTelling() {
		return nil
	}
	p.brake.notes++
	told := loop.sentence()
	switch {
	case loop.rounds == stopAtRound-1:
		return newNote(LoopNote, "", told, "Once more and the run will be stopped. What have you found, and what is left undone? Reply in a sentence or two, without a tool call.")
	case loop.failing:
		return newNote(LoopNote, p.request, told, "It fails, so do not repeat it. Read the error and try another way.", describeTools(tools))
	case loop.rounds == tellAtRound:
		return newNote(LoopNote, "", told, "Do not repeat it. What does that result tell you? If it is all that you need, give the user that result in a sentence, without a tool call. If not, take a different step.")
	}
	return newNote(LoopNote, p.request, told, "To wait for a change, use one command that waits. Otherwise take a different step, or give your final answer in plain text.")
}

// newNote ends with the request, if there is one, since small models follow only the latest message.
func newNote(customType, request string, sentences ...string) *ai.CustomMessage {
	text := strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
	if request != "" {
		text += "\nThe user's request: " + request
	}
	return &ai.CustomMessage{CustomType: customType, Content: ai.TextContents(text), Display: true, Plain: true, Timestamp: ai.Now()}
}

func describeTools(tools []agent.Tool) string {
	if len(tools) == 0 {
		return ""
	}
	var names []string
	for _, tool := range tools[:min(len(tools), maxListed)] {
		var schema struct {
			Required []string `json:"required"`
		}
		if len(tools) <= maxDescribed && jsonx.Unmarshal(tool.Parameters, &schema) == nil {
			tool.Name += "(" + strings.Join(schema.Required, ", ") + ")"
		}
		names = append(names, tool.Name)
	}
	if len(tools) > maxListed {
		names = append(names, fmt.Sprintf("and %d more", len(tools)-maxListed))
	}
	text := "The only tools are: " + strings.Join(names, ", ") + "."
	if hasTool(tools, "bash") {
		text += " The bash tool runs any shell command, so use it for what the others cannot do."
	}
	return text
}
