package chrome

import (
	"cmp"
	"slices"
	"time"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/theme"
)

// silenceShown is how long a stream may be quiet before the status says so.
const silenceShown = 5 * time.Second

// Working is how a run shows in the status. The zero value is the usual look.
type Working struct {
	Message string
	Spinner tui.Spinner
	Hidden  bool
}

// Status says what the session is doing.
type Status struct {
	// Custom is what extensions have changed.
	Custom Working

	look *look.Look
	// started is when the run began, and heard when its stream last made progress. Each is zero if there is none.
	started, heard time.Time
	// tasks has the latest last.
	tasks []*Task
}

// A Task is work other than a run.
type Task struct {
	Label string
	// Until, if set, is the end of a wait, which is counted down.
	Until time.Time
	// Cancel stops the work.
	Cancel func()
}

// NewStatus returns the status of an idle session.
func NewStatus(l *look.Look) *Status { return &Status{look: l} }

// StartRun starts the clock of a run, unless it is running.
func (s *Status) StartRun() {
	if s.started.IsZero() {
		s.started = time.Now()
	}
}

// EndRun stops the clock.
func (s *Status) EndRun() { s.started, s.heard = time.Time{}, time.Time{} }

// Heard notes that a reply is awaited from now, or has made progress.
func (s *Status) Heard() { s.heard = time.Now() }

// EndReply notes that silence is no longer the model's.
func (s *Status) EndReply() { s.heard = time.Time{} }

// Begin shows a task in place of the run, until end is called.
func (s *Status) Begin(task Task) (end func()) {
	s.tasks = append(s.tasks, &task)
	return func() { s.tasks = slices.DeleteFunc(s.tasks, func(other *Task) bool { return other == &task }) }
}

// CancelTask stops the task that is shown, and reports whether there is one.
func (s *Status) CancelTask() bool {
	if len(s.tasks) > 0 {
		s.tasks[len(s.tasks)-1].Cancel()
	}
	return len(s.tasks) > 0
}

// Busy reports whether there is a run or other work.
func (s *Status) Busy() bool { return !s.started.IsZero() || len(s.tasks) > 0 }

// Label returns the status as one line, which is empty when there is nothing to say. Call it when drawing.
func (s *Status) Label() string {
	l := s.look
	if len(s.tasks) > 0 {
		t := s.tasks[len(s.tasks)-1]
		label := l.Accent(tui.Spinner{}.Frame(l.Host)) + " " + l.Muted(t.Label)
		if left := time.Until(t.Until); left > 0 {
			label += l.Muted(" in " + look.Duration(left.Truncate(time.Second)+time.Second))
		}
		return label
	}
	if s.started.IsZero() || s.Custom.Hidden {
		return ""
	}
	label := l.Muted(cmp.Or(s.Custom.Message, "Working"))
	if frame := s.Custom.Spinner.Frame(l.Host); frame != "" {
		label = l.Accent(frame) + " " + label
	}
	elapsed := time.Since(s.started)
	l.Host.RedrawAfter(time.Second - elapsed%time.Second)
	if elapsed >= time.Second {
		label += l.Dim(" " + look.Duration(elapsed.Truncate(time.Second)))
	}
	if silence := time.Since(s.heard); !s.heard.IsZero() && silence >= silenceShown {
		label += l.Dim(" · ") + l.Fg(theme.Warning, "silent for "+look.Duration(silence.Truncate(time.Second)))
	}
	return label
}
