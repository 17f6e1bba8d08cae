// Package protocol is the protocol between Tau and the process that runs extensions.
// Its other half is ../host/ts/host/ipc.ts.
//
// Each side serves named objects, and addresses the other's methods as
// "object.method" with one JSON value for parameters. There are three ways to
// invoke a method:
//
//   - A call is answered later, and can be cancelled. Go runs each in a
//     goroutine of its own.
//   - A note is not answered.
//   - An ask stops JavaScript until Go has answered, which gives extensions
//     their synchronous API. Only JavaScript asks.
//
// Go runs notes and asks one after another, in the order that they were sent.
// They must therefore be quick, and must never wait for JavaScript.
//
// The Go side is the source of the TypeScript types in ../ts/host/protocol.ts.
// Write every [Object] as a literal, with a comment after its opening brace:
// "protocol: screen" for the object that is served as "screen", and
// "protocol: <log>" for a kind of object that is exposed under fresh names.
// Literals with the same comment are parts of one object. After a change, run
// the host's TestProtocolTypes with UPDATE_GOLDEN=1, and then tsc.
//
// Three one-way pipes carry the frames: everything from JavaScript, the
// answers to asks, and everything else from Go.
package protocol
