// Package session stores a conversation as an append-only tree in a JSON Lines
// file, in Pi's session format 3.
//
// Every [Entry] names its parent. A [Session] has a leaf, the entry that the
// next one follows, and the path from the root to the leaf is the branch that
// a model sees, as [Session.Context] projects it.
//
// Opening a file indexes its lines and decodes only those in the context, so
// memory follows the number of entries and not their size. Damage to a file,
// a full disk and a second writer cost no entry that can be read or was
// appended; [Session.Notices] tells what happened.
package session
