// Package ai defines what Tau exchanges with language models: messages, models
// and stream events. It does no I/O.
//
// Every type encodes to the JSON that Pi uses in its sessions and protocols.
// A message is immutable once another part of the program has seen it: change
// a copy. That lets goroutines share messages, and providers cache their
// encoding by pointer.
package ai
