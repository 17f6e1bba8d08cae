package supervise

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/tau/tau/ai"
)

// An aside is a reply that an extension got for itself, outside the conversation.
type aside struct {
	timestamp int64
	cost      float64
}

// Meter returns a provider whose replies count towards the limit on cost, and that sends nothing once it is reached.
func (b *Budget) Meter(provider ai.Provider) ai.Provider {
	if b.MaxCost == 0 {
		return provider
	}
	return ai.ProviderFunc(func(ctx context.Context, request *ai.Request) iter.Seq[ai.Event] {
		if err := b.Affords(request.Model, 0); err != nil {
			return Refusal(request.Model, "The request was not sent: "+err.Error())
		}
		return func(yield func(ai.Event) bool) {
			for event := range provider.Stream(ctx, request) {
				if event.Type == ai.EventDone || event.Type == ai.EventError {
					b.chargeAside(event.Message)
				}
				if !yield(event) {
					return
				}
			}
		}
	})
}

func (b *Budget) chargeAside(reply *ai.AssistantMessage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if cost := reply.Usage.Cost.Total; cost > 0 {
		b.spent += cost
		b.asides = append(b.asides, aside{reply.Timestamp, cost})
	}
}

// asidesOf returns from where on the asides add up to some usage, or -1.
//
// An extension may report what it has spent: as a tool's usage, as a summary's or, if
// it is a provider, as the turn's reply. That must not count twice. Where the
// figures do not match, both count, so that a run stops too early and never too late.
func (b *Budget) asidesOf(usage *ai.Usage, reply *ai.AssistantMessage) int {
	const rounding = 1e-12
	sum := 0.0
	for i, aside := range slices.Backward(b.asides) {
		if sum += aside.cost; math.Abs(sum-usage.Cost.Total) < rounding && (reply == nil || reply.Timestamp == aside.timestamp) {
			return i
		}
	}
	return -1
}

// Refusal returns a failed reply for a request that Tau does not send.
func Refusal(model *ai.Model, message string) iter.Seq[ai.Event] {
	reply := &ai.AssistantMessage{
		Content: ai.Contents{}, API: model.API, Provider: model.Provider, Model: model.ID, Timestamp: ai.Now(),
		StopReason: ai.StopError, RawStopReason: Stopped, ErrorMessage: message, Failure: &ai.Failure{Kind: ai.FailurePermanent},
	}
	return slices.Values([]ai.Event{{Type: ai.EventStart, Message: reply}, {Type: ai.EventError, Message: reply}})
}
