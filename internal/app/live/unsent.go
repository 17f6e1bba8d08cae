package live

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/textfile"
)

// unsent is what the user has written that is neither in the session's file nor in
// an editor. It is written to a file of its own at each change, so it outlasts even
// a process that is killed, and whoever opens the session next hands it back.
type unsent struct {
	mu       sync.Mutex
	queued   command.Draft // a copy of the session's queue
	returned command.Draft // on its way to an editor
	file     string        // where those are stored, if there are any
}

// HandBack gives a draft to the next watcher that has an editor, after any that waits already.
func (l *Session) HandBack(draft command.Draft) {
	if !draft.IsEmpty() {
		l.changeUnsent(func(u *unsent) { u.returned = u.returned.Then(draft) })
		l.fire()
	}
}

// TakeDraft returns, once, what was handed back. So that waits for a watcher that is hidden or still loading.
func (l *Session) TakeDraft() (draft command.Draft) {
	l.unsent.mu.Lock()
	waiting := !l.unsent.returned.IsEmpty()
	l.unsent.mu.Unlock()
	if waiting {
		l.changeUnsent(func(u *unsent) { draft, u.returned = u.returned, command.Draft{} })
	}
	return draft
}

// Unqueue empties the session's queue, and returns the user's messages.
func (l *Session) Unqueue() command.Draft {
	if s := l.backing.Load().running; s != nil {
		return command.DraftOf(s.ClearQueue())
	}
	return command.Draft{}
}

func (l *Session) changeUnsent(change func(*unsent)) {
	u := &l.unsent
	u.mu.Lock()
	defer u.mu.Unlock()
	if change(u); l.storesNothing() {
		return
	}
	if err := u.store(l.unsentFile()); err != nil {
		l.Tell("warning", "Messages that wait would not outlast a restart: "+err.Error())
	}
}

// store writes the file, and removes an earlier one, as after a move to another session.
func (u *unsent) store(file string) error {
	if all := u.returned.Then(u.queued); all.IsEmpty() {
		file = ""
	} else if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), atomicfile.Write(file, jsonx.Must(all), 0o600)); err != nil {
		return err
	}
	old := u.file
	if u.file = file; old == "" || old == file {
		return nil
	}
	if err := os.Remove(old); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// unsentFile is named by a hash, since a session's id can be any text.
func (l *Session) unsentFile() string {
	id := l.backing.Load().store().Header().ID
	return filepath.Join(l.pool.Viewing.AgentDir, "tau-drafts", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(id))))
}

// recoverUnsent hands back what waited when the session was last open. It is
// not sent, since the run that it was meant for is over.
func (l *Session) recoverUnsent() {
	if l.storesNothing() {
		return
	}
	var draft command.Draft
	text, err := textfile.Read(l.unsentFile())
	if err == nil {
		err = jsonx.Unmarshal([]byte(text), &draft)
	}
	if err == nil {
		l.HandBack(draft)
		l.Tell("info", "What had not been sent when this session closed is back in the editor.")
	} else if !errors.Is(err, fs.ErrNotExist) {
		l.Tell("warning", fmt.Sprintf("The unsent messages in %s cannot be read: %v", l.unsentFile(), err))
	}
}
