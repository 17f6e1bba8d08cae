// Package jobs runs a session's commands, and keeps track of those that go on
// after their call has returned. There are two kinds of such a job: a command
// that yielded, and what a finished command left in the background.
//
// The model reaches its jobs with `tau jobs`, which asks the session over a
// private socket. The user's /jobs ends in the same [Table.Do].
package jobs

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// maxEnded is how many jobs stay in the list after their end.
const maxEnded = 100

// Hooks connect a table to its session. They are called without any lock.
type Hooks struct {
	// YieldAfter returns how long a command runs before it yields. Zero means for ever.
	YieldAfter func() time.Duration
	// Changed is called when a job has begun or ended.
	Changed func()
	// Begun is called for each new job. The function that it returns takes the
	// news of the job's end, unless the model has learnt of it through `tau jobs`.
	Begun func(byUser bool) (ended func(news string))
}

// A Table is the commands and jobs of one session. It is safe for concurrent use.
type Table struct {
	hooks Hooks
	life  context.Context // ends with Close
	end   context.CancelFunc
	// watchers counts the goroutines that follow jobs. They are added under mu, and only while life lasts.
	watchers sync.WaitGroup
	socket   socket

	// mu also guards the marked fields of every command. It is never held during
	// a hook, because the session's subscribers call back into the table.
	mu       sync.Mutex
	commands []*command // those in the foreground, and the jobs
	serials  int
	numbers  int
	steering bool
	byModel  map[string]bool // the IDs of the model's calls that are under way
}

// New returns an empty table.
func New(hooks Hooks) *Table {
	t := &Table{hooks: hooks, byModel: map[string]bool{}}
	t.life, t.end = context.WithCancel(context.Background())
	t.socket.table = t
	return t
}

// SetModelCall says whether a call with this ID, made by the model itself, is under way.
func (t *Table) SetModelCall(id string, underWay bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byModel[id] = true; !underWay {
		delete(t.byModel, id)
	}
}

// IsModelCall reports what [Table.SetModelCall] said. A program's call is not the model's.
func (t *Table) IsModelCall(id string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byModel[id]
}

// SetSteering says whether a message of the user's waits for the running commands, which then yield.
func (t *Table) SetSteering(waiting bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.steering = waiting
	for _, c := range t.commands {
		c.nudge()
	}
}

// Yield makes the model's running commands yield now, and reports whether there are any.
func (t *Table) Yield() (found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.commands {
		if c.Yields && c.number == 0 {
			c.pushed, found = true, true
			c.nudge()
		}
	}
	return found
}

// Running counts the jobs that have not ended.
func (t *Table) Running() int { return len(t.running()) }

func (t *Table) running() []*command {
	return t.jobs(func(c *command) bool { return c.outcome == "" })
}

// jobs returns those that match, by number. It calls match under the lock.
func (t *Table) jobs(match func(*command) bool) (jobs []*command) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.commands {
		if c.number > 0 && match(c) {
			jobs = append(jobs, c)
		}
	}
	slices.SortFunc(jobs, func(a, b *command) int { return a.number - b.number })
	return jobs
}

func (t *Table) add(c *command) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.serials++
	c.serial = t.serials
	t.commands = append(t.commands, c)
}

func (t *Table) remove(c *command) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.commands = slices.DeleteFunc(t.commands, func(other *command) bool { return other == c })
}

// forgetOld drops the oldest of the jobs that have ended.
func (t *Table) forgetOld() {
	ended := t.jobs(func(c *command) bool { return c.outcome != "" })
	for _, c := range ended[:max(len(ended)-maxEnded, 0)] {
		t.remove(c)
	}
}

// EndOutside ends the yielded jobs whose logs are not in dir. That folder
// changes with the place where commands run, and a job must not outlast its sandbox.
func (t *Table) EndOutside(dir string) {
	for _, c := range t.running() {
		if c.LogDir != dir {
			c.stop(errKilled)
		}
	}
}

// Close ends the jobs that yielded, and returns a sentence about each of them
// and about each that it leaves running.
func (t *Table) Close() (report []string) {
	t.mu.Lock()
	t.end()
	t.mu.Unlock()
	t.watchers.Wait()
	t.socket.close()
	for _, c := range t.jobs(func(c *command) bool { return c.outcome == "" || c.endedWithTau }) {
		if c.endedWithTau {
			report = append(report, fmt.Sprintf("Stopped %s.%s", c.name(), c.logNote()))
		} else if c.leftover.Running() {
			report = append(report, fmt.Sprintf("Left running%s: %s.%s", processNote(c.leftover.Processes()), c.name(), c.logNote()))
		}
	}
	return report
}
