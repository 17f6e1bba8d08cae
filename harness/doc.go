// Package harness is Tau as a library: a coding agent's conversation, with the
// user's settings, models, tools, skills and stored sessions. The terminal, the
// web page, and print, JSON and RPC modes are all built on it.
//
// [Open] gives a [Session]. Send it work with [Session.Prompt], watch it with
// [Session.Subscribe], and add to it with [Options.Tools] and [Extension].
// The package links no user interface and no JavaScript.
package harness
