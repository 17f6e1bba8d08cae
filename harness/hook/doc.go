// Package hook defines the events that extensions can handle, besides those of
// package agent.
//
// An event's fields encode as the members of Pi's event of that type. A handler
// takes part by changing the fields that are marked as its to set; later
// handlers see the changes. Where an event has a Decided method, no handler
// runs after the one that decides it. An event that was passed to a handler
// must not be kept.
package hook

// Veto is part of the events whose operation a handler can stop.
type Veto struct {
	// Cancel is the handler's to set.
	Cancel bool `json:"cancel,omitzero"`
}

// Decided reports whether the operation is cancelled.
func (v *Veto) Decided() bool { return v.Cancel }
