package backstage

import (
	"context"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
)

// A Rehearsal goes through the steps of a run with the session's extensions,
// but sends no request and runs no tool. What extensions store, send or select
// meanwhile is dropped.
type Rehearsal interface {
	// Interpret returns the message that an input becomes, or nil if an extension would consume it.
	Interpret(ctx context.Context, text string, images []ai.Image) (*ai.UserMessage, error)
	// Begin starts a run with a message. It returns the event as extensions left it,
	// with the prompt that later requests use and the messages that they add.
	Begin(ctx context.Context, first ai.Message) *hook.BeforeRun
	// Request returns the next request, had pending been added to the conversation.
	// It is built by the code that builds the real ones. Encode asks for its
	// body even if no extension looks at that.
	Request(ctx context.Context, encode bool, pending ...ai.Message) *Draft
	// Gate takes a call as far as the extensions that check it. It returns the
	// arguments before and after them and their refusal, if any. For a call that
	// does not get that far, because its tool or its arguments are wrong, before is nil.
	Gate(ctx context.Context, call ai.ToolCall) (before, after []byte, refusal *agent.Result)
}

// Draft is a request that was not sent.
type Draft struct {
	// Stored is the conversation as it would be stored, and Messages as extensions then shape it.
	Stored, Messages []ai.Message
	// Encoded is the body that the provider's protocol makes of it, and Payload
	// the body as extensions leave it. Both are nil if the provider has no such body.
	Encoded, Payload           []byte
	ContextSteps, PayloadSteps []hook.Step
	// CompactionDue says that a real run would compact the conversation first.
	CompactionDue bool
}
