// Package live keeps sessions running for whoever watches them.
//
// A [Session] belongs to its [Pool], not to a watcher. Its work goes on when the
// last watcher leaves, and it closes only after that work is done and stored.
//
// Watchers do not consume events. A watcher takes the channel of
// [Notifier.Changed], then reads the state, then waits on the channel. In that
// order no change can fall between the reading and the waiting, so a watcher
// that is slow, gone or reconnecting misses nothing, and the session never waits
// for one. Whatever a watcher must see therefore has to be in the state.
//
// For the same reason a question belongs to the session. It stays in [Dialogs]
// until it is answered, every watcher shows it, and the first answer closes it
// for all of them. Later answers find no question and do nothing.
//
// Where sessions have processes of their own, each process has a pool with the one
// session that it shares with its terminal, and the pool of tau web only views files.
//
// Locks are taken in this order: Pool.mu, Session.backingMu, Session.mu, and then
// those of Dialogs and Notifier. The last three are never held while waiting for
// anything, because the harness delivers its events through them. Pool.mu is
// never held while a session closes, which may wait for extensions.
package live
