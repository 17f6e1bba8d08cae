package live

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/tau/tau/internal/app/command"
)

// maxNotices is how many notices show at once. Newer ones push out the oldest.
const maxNotices = 8

// Dialogs holds the questions and notices that wait for the user. It is a [command.UI]. The zero value is ready.
type Dialogs struct {
	Notifier
	mu        sync.Mutex
	questions []*Question
	notices   []Notice
}

// Question is answered with one of its choices or, if it has a Field, with text.
type Question struct {
	ID          string
	Title, Text string
	Choices     []command.Choice
	Field       string // "text", "password" or "lines"
	Placeholder string
	Prefill     string

	answer chan answer
}

type answer struct {
	value string
	ok    bool
}

// Notice is something for the user to read.
type Notice struct {
	ID    string
	Level string // "info", "warning" or "error"
	Text  string
	Link  string
	// Report has the facts that follow the text.
	Report []command.Section
}

// await shows a question to every watcher until one answers or dismisses it, or ctx ends.
func (d *Dialogs) await(ctx context.Context, q Question) (value string, ok bool) {
	q.ID, q.answer = rand.Text(), make(chan answer, 1)
	d.change(func() { d.questions = append(d.questions, &q) })
	select {
	case a := <-q.answer:
		return a.value, a.ok
	case <-ctx.Done():
		d.Dismiss(q.ID)
		return "", false
	}
}

// Answer answers a question, unless it is gone or value is none of its choices.
func (d *Dialogs) Answer(id, value string) { d.settle(id, answer{value, true}) }

// Dismiss takes a question or a notice away.
func (d *Dialogs) Dismiss(id string) { d.settle(id, answer{}) }

// settle answers and removes a question under one lock, so that only the first answer is sent.
func (d *Dialogs) settle(id string, a answer) {
	d.change(func() {
		d.notices = slices.DeleteFunc(d.notices, func(n Notice) bool { return n.ID == id })
		d.questions = slices.DeleteFunc(d.questions, func(q *Question) bool {
			settled := q.ID == id && (!a.ok || q.accepts(a.value))
			if settled {
				q.answer <- a
			}
			return settled
		})
	})
}

func (q *Question) accepts(value string) bool {
	return q.Field != "" || slices.ContainsFunc(q.Choices, func(c command.Choice) bool { return c.Value == value })
}

// Tell shows a notice, in place of any with the same text. Empty text shows nothing.
func (d *Dialogs) Tell(level, text string) { d.show(Notice{Level: level, Text: text}) }

func (d *Dialogs) show(n Notice) {
	if n.Text == "" && n.Report == nil {
		return
	}
	n.ID = rand.Text()
	d.change(func() {
		d.notices = append(slices.DeleteFunc(d.notices, func(old Notice) bool { return old.Text == n.Text }), n)
		d.notices = d.notices[max(0, len(d.notices)-maxNotices):]
	})
}

// ClearNotices takes every notice away.
func (d *Dialogs) ClearNotices() { d.change(func() { d.notices = nil }) }

// Questions returns the open questions, oldest first.
func (d *Dialogs) Questions() []*Question {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.questions)
}

// Notices returns the notices, oldest first.
func (d *Dialogs) Notices() []Notice {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.notices)
}

func (d *Dialogs) change(apply func()) {
	d.mu.Lock()
	apply()
	d.mu.Unlock()
	d.fire()
}
