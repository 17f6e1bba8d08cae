package live

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
)

// maxNotices is how many notices show at once. Newer ones push out the oldest.
const maxNotices = 8

// Board holds the questions and notices that wait for the user. The zero value is ready.
type Board struct {
	Signal
	mu        sync.Mutex
	questions []*Question
	notices   []Notice
}

// Question is answered with one of its choices or, if it has a Field, with text.
type Question struct {
	ID          string
	Title, Text string
	Choices     []Choice
	Field       string // "text", "password" or "lines"
	Placeholder string
	Prefill     string

	answer chan answer
}

// Choice is an answer to a question.
type Choice struct{ Value, Label string }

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
}

// Ask shows a question on every page until one answers or dismisses it, or ctx ends.
func (b *Board) Ask(ctx context.Context, q Question) (value string, ok bool) {
	q.ID, q.answer = rand.Text(), make(chan answer, 1)
	b.change(func() { b.questions = append(b.questions, &q) })
	select {
	case a := <-q.answer:
		return a.value, a.ok
	case <-ctx.Done():
		b.Dismiss(q.ID)
		return "", false
	}
}

// Answer answers a question, unless it is gone or value is none of its choices.
func (b *Board) Answer(id, value string) { b.settle(id, answer{value, true}) }

// Dismiss takes a question or a notice away.
func (b *Board) Dismiss(id string) { b.settle(id, answer{}) }

func (b *Board) settle(id string, a answer) {
	b.change(func() {
		b.notices = slices.DeleteFunc(b.notices, func(n Notice) bool { return n.ID == id })
		b.questions = slices.DeleteFunc(b.questions, func(q *Question) bool {
			settled := q.ID == id && (!a.ok || q.accepts(a.value))
			if settled {
				q.answer <- a
			}
			return settled
		})
	})
}

func (q *Question) accepts(value string) bool {
	return q.Field != "" || slices.ContainsFunc(q.Choices, func(c Choice) bool { return c.Value == value })
}

// Tell shows a notice, in place of any with the same text.
func (b *Board) Tell(n Notice) {
	n.ID = rand.Text()
	b.change(func() {
		b.notices = append(slices.DeleteFunc(b.notices, func(old Notice) bool { return old.Text == n.Text }), n)
		b.notices = b.notices[max(0, len(b.notices)-maxNotices):]
	})
}

// ClearNotices takes every notice away.
func (b *Board) ClearNotices() { b.change(func() { b.notices = nil }) }

// Questions returns the open questions, oldest first.
func (b *Board) Questions() []*Question {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.questions)
}

// Notices returns the notices, oldest first.
func (b *Board) Notices() []Notice {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.notices)
}

func (b *Board) change(apply func()) {
	b.mu.Lock()
	apply()
	b.mu.Unlock()
	b.fire()
}
