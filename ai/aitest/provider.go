package aitest

import (
	"context"
	"iter"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
)

// Provider is an [ai.Provider] that answers each request with the next planned
// reply, and with "done" once they have run out. It is safe for concurrent use.
type Provider struct{ script script[*ai.Request] }

// NewProvider returns a provider with the replies planned.
func NewProvider(replies ...Reply) *Provider {
	p := new(Provider)
	p.Plan(replies...)
	return p
}

// Plan adds replies to the end of the script.
func (p *Provider) Plan(replies ...Reply) { p.script.plan(replies) }

// Requests returns the requests so far, oldest first.
func (p *Provider) Requests() []*ai.Request { return p.script.recorded() }

// Stream implements [ai.Provider]. It calls none of the request's HTTP hooks.
func (p *Provider) Stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	return reply.Stream(ctx, req.Model, func(ctx context.Context, b *reply.Builder) error {
		recorded := *req
		recorded.Messages = slices.Clone(req.Messages)
		planned := p.script.next(&recorded)
		b.Start()
		return planned.play(ctx, b)
	})
}

func (r Reply) play(ctx context.Context, b *reply.Builder) error {
	for _, content := range r.Content {
		empty, text := split(content)
		block := b.Open(empty)
		for piece := range pieces(text) {
			block.Append(piece)
		}
		block.Close()
	}
	if err := r.wait(ctx); err != nil {
		return err
	}
	if r.Error != "" {
		return reply.Classified(r.Error)
	}
	if r.Truncated {
		b.Message.StopReason = ai.StopLength
	}
	b.SetUsage(r.Usage)
	return nil
}

func (r Reply) wait(ctx context.Context) error {
	if r.Wait != nil {
		select {
		case <-r.Wait:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// split separates a block from the part of it that is streamed.
func split(content ai.Content) (empty ai.Content, text string) {
	switch block := content.(type) {
	case ai.Text:
		text, block.Text = block.Text, ""
		return block, text
	case ai.Thinking:
		text, block.Thinking = block.Thinking, ""
		return block, text
	case ai.ToolCall:
		text, block.Arguments = string(block.Arguments), nil
		return block, text
	}
	return content, ""
}
