package hook

import "github.com/tau/tau/ai"

// Trace is part of the events that shape a request. It lets the user see who changed what.
type Trace struct {
	// Tracing marks a dry run: the request is shown to the user, and not sent.
	Tracing bool `json:"tracing,omitzero"`
	// Steps is for a handler that speaks for several extensions. While tracing,
	// it appends a step after each one that changed the event.
	Steps []Step `json:"steps,omitzero"`
}

// Step is an event as one extension left it.
type Step struct {
	By string `json:"by"` // the extension's path
	// Prompt is the whole system prompt, for [BeforeRun].
	Prompt string `json:"prompt,omitempty"`
	// Messages are [BeforeRun.Added] or [Context.Messages].
	Messages ai.Messages `json:"messages,omitzero"`
}
