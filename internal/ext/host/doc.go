// Package host runs Pi's TypeScript extensions as one [harness.Extension].
//
// They share a child process: Tau itself with its embedded engine, or the
// user's Node when one of them needs that. A busy loop or a crash there costs a
// restart of the child, never the session. The same TypeScript, embedded under
// ts, serves both runtimes and speaks the protocol of package protocol.
//
// Three lifetimes meet here:
//
//   - A [Host] lasts as long as its session, and chooses and replaces processes.
//   - A process lasts until a reload or a crash.
//   - An extension set is one load of the extensions, and holds what they registered.
//     It outlives a crash, after which it is linked to a new process.
//
// Go sends an event only if it has a subscriber, and only once: the chaining of
// handlers is in ts/host/rules.ts. All else JavaScript asks for when it wants it.
package host
