package chrome

import (
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

// maxQueueRows keeps a long queue from pushing the transcript off the screen.
const maxQueueRows = 6

// Queue lists the messages that wait to join a run.
type Queue struct {
	tui.Cache
	look               *look.Look
	steering, followUp []string
}

// NewQueue returns an empty queue.
func NewQueue(l *look.Look) *Queue { return &Queue{look: l} }

// Set replaces the messages.
func (q *Queue) Set(steering, followUp []string) {
	q.steering, q.followUp = steering, followUp
	q.Invalidate()
}

// Render implements [tui.Component].
func (q *Queue) Render(width int) []string {
	return q.Lines(width, func(width int) []string { return q.look.Padded(width, q.draw) })
}

func (q *Queue) draw(width int) (lines []string) {
	l := q.look
	add := func(kind string, messages []string) {
		for _, message := range messages {
			lines = append(lines, text.Truncate(l.Accent(kind)+l.Muted(look.Excerpt(message)), width, "…"))
		}
	}
	add("Steering: ", q.steering)
	add("Follow-up: ", q.followUp)
	if len(lines) == 0 {
		return nil
	}
	rest := ""
	if len(lines) > maxQueueRows {
		lines, rest = lines[:maxQueueRows], l.Dim("and "+look.Count(len(lines)-maxQueueRows, "other"))
	}
	return append(lines, l.Hints(width, rest, l.Hint("app.message.dequeue", "take back"))...)
}
