package wire

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
)

// smallestWindow is the least count that is taken for a window. Stand-ins for a model report small constants.
const smallestWindow = 1024

// checkWindow returns the outcome of a request that ended with err, given that
// its server may have a smaller window than the model's definition says.
func (c *Call) checkWindow(req *ai.Request, answer *ai.AssistantMessage, err error) error {
	granted := 0
	if c.Detour != nil && c.Detour.Window() < req.Model.ContextWindow {
		granted = c.Detour.Window()
	}
	if refusal, ok := errors.AsType[*reply.Error](err); ok && refusal.Kind == ai.FailureOverflow {
		refusal.Window = granted
	} else if ok && c.Detour != nil && c.Detour.Window() > 0 && strings.Contains(refusal.Message, "memory") {
		refusal.Message += fmt.Sprintf(". Tau asked for a window of %d tokens; a lower contextWindow in models.json takes less", c.Detour.Window())
	}
	switch {
	case err != nil:
		return err
	case granted > 0 && answer.StopReason == ai.StopLength && answer.Usage.TotalTokens >= granted:
		return overflow(granted, fmt.Sprintf("The reply exceeds the server's context window of %d tokens", granted))
	case c.shortened:
		return nil // the messages no longer tell what was sent
	}
	counted := inputTokens(answer)
	if sent, dropped := droppedInput(req, counted); dropped {
		return overflow(max(counted, windowNear(counted)), fmt.Sprintf(
			"The request exceeds the server's context window: it read %d of about %d tokens and dropped the rest, so its reply is not used", counted, sent))
	}
	return nil
}

func overflow(window int, message string) error {
	return &reply.Error{Message: message, Failure: ai.Failure{Kind: ai.FailureOverflow, Window: window}}
}

func inputTokens(answer *ai.AssistantMessage) int {
	return answer.Usage.Input + answer.Usage.CacheRead + answer.Usage.CacheWrite
}

// droppedInput reports whether a server's count of the input has stopped at a
// window, far below what was sent. A low count alone proves nothing, because
// tokenizers differ. It must also be the size of a usual window, or have
// stayed where it was while the conversation grew.
func droppedInput(req *ai.Request, counted int) (sent int, dropped bool) {
	if counted < smallestWindow {
		return 0, false
	}
	previous, at := previousCount(req)
	window, stalled := windowNear(counted), counted <= previous && counted >= previous*9/10
	if window == 0 && !stalled {
		return 0, false
	}
	// Some servers count only what was not in their cache, which is about what the request added.
	if added := lowEstimate(req.Messages[at:]); previous > 0 && counted != window && counted != previous && counted > added/2 && counted < added*2 {
		return 0, false
	}
	sent = lowEstimate(req.Messages) + letters(ai.CurrentSystem(req.Messages).Prompt())/lettersPerToken
	return sent, sent > counted*3/2
}

// windowNear returns the usual size of a window that a count has reached, or zero.
func windowNear(count int) int {
	if count%1024 == 0 || count%1000 == 0 {
		return count
	}
	if power := 1 << bits.Len(uint(count)); count >= power-power/32 {
		return power
	}
	return 0
}

// previousCount returns the input that the model counted for its latest reply, and the index of that reply.
func previousCount(req *ai.Request) (count, index int) {
	for i, message := range slices.Backward(req.Messages) {
		if m, ok := message.(*ai.AssistantMessage); ok && !m.Failed() && m.Model == req.Model.ID && m.Provider == req.Model.Provider {
			return inputTokens(m), i
		}
	}
	return 0, 0
}

const lettersPerToken = 4

// lowEstimate counts only what every server reads. Servers leave out earlier reasoning, and price images in their own ways.
func lowEstimate(messages []ai.Message) int {
	total := 0
	for _, message := range messages {
		switch m := message.(type) {
		case *ai.UserMessage:
			total += letters(m.Content.Text())
		case *ai.ToolResultMessage:
			total += letters(m.Content.Text())
		case *ai.AssistantMessage:
			if !m.Failed() {
				total += letters(m.Content.Text())
				for _, call := range m.Content.ToolCalls() {
					total += letters(string(call.Arguments))
				}
			}
		}
	}
	return total / lettersPerToken
}

// letters counts characters, and a run of one character once: indentation or a rule of dashes takes few tokens.
func letters(text string) (count int) {
	last := rune(-1)
	for _, r := range text {
		if r != last {
			count++
		}
		last = r
	}
	return count
}
