// Package agent is the loop that asks a model for a reply, runs the tools that
// it calls, and goes round again.
package agent
