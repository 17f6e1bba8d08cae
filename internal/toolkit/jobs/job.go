package jobs

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/proc"
)

// maxName is how many characters of a command stand for it.
const maxName = 80

// How the two kinds of [Result.Note] begin.
const (
	leftNote    = "It left processes in the background"
	yieldedNote = "Still running after"
)

// WithoutNote returns the text of a result up to its [Result.Note], which is never the same twice.
func WithoutNote(text string) string {
	text, _, _ = strings.Cut(text, "["+leftNote)
	text, _, _ = strings.Cut(text, "["+yieldedNote)
	return text
}

// becomeJob gives a command a number and a log, and completes the result of its call.
func (c *command) becomeJob(result Result) Result {
	t := c.table
	prints := result.Yielded || c.leftover.Prints()
	log, err := c.divert(&result.Tail, prints)
	tell := func(string) {}
	if t.hooks.Begun != nil && prints { // of any other the model hears nothing, since its command chose to be quiet
		tell = t.hooks.Begun(c.ByUser)
	}

	t.mu.Lock()
	open := t.life.Err() == nil
	if open {
		t.numbers++
		c.number, c.log = t.numbers, log
		t.watchers.Add(1)
	}
	served := c.served
	t.mu.Unlock()
	if !open {
		c.stop(errKilled)
		return result
	}
	if prints {
		result.Note = c.firstNote(result.Yielded, served, err)
	}
	t.changed()
	crash.Go(func() {
		defer t.watchers.Done()
		c.follow(tell)
	})
	return result
}

// divert finishes the output for the call, and sends what comes later to a log.
func (c *command) divert(tail *proc.Tail, keep bool) (*proc.Log, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	*tail, c.out = c.Output.Finish(), io.Discard
	if !keep {
		return nil, nil
	}
	start := tail.Text
	if tail.Truncated {
		start = fmt.Sprintf("[The start is in %s]\n%s\n", tail.Path, start)
	}
	log, err := proc.NewLog(c.LogDir, start)
	if err == nil {
		c.out = log
	}
	return log, err
}

// follow waits for the job's end, or for the table's.
func (c *command) follow(tell func(news string)) {
	t := c.table
	select {
	case <-c.exited:
	case <-t.life.Done():
		c.stop(errKilled)
		<-c.exited
	}
	if c.leftover != nil {
		c.outlive()
		if c.yielded() {
			c.announce(tell, c.exitText()+", and left processes in the background")
		}
		if c.leftover.Wait(t.life) != nil {
			c.flushLog()
			return
		}
	}
	if c.log != nil {
		c.log.Close()
	}
	outcome := "ended"
	if c.leftover == nil {
		outcome = c.exitText()
	}
	c.announce(tell, outcome)

	t.mu.Lock()
	c.outcome, c.endedWithTau = outcome, t.life.Err() != nil && errors.Is(c.err, errKilled)
	t.mu.Unlock()
	close(c.ended)
	t.forgetOld()
	t.changed()
}

func (c *command) outlive() {
	if c.log != nil {
		_ = c.leftover.Outlive(c.log.Path()) // without it, the log lasts as long as Tau does
	}
}

func (c *command) flushLog() {
	if c.log != nil {
		c.log.Flush()
	}
}

func (c *command) yielded() bool { return isClosed(c.leaving) }

func isClosed(signal chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// announce tells the model what became of the job, unless a `tau jobs` is about to.
// It quotes no output, which would pass by the extensions that check the results of tools.
func (c *command) announce(tell func(string), what string) {
	c.table.mu.Lock()
	watched := c.watched > 0
	c.table.mu.Unlock()
	if c.table.life.Err() != nil && errors.Is(c.err, errKilled) {
		what = "was stopped, because Tau exited"
	} else if watched {
		return
	}
	tell(fmt.Sprintf("Job %d (%s) %s.%s", c.number, c.title(), what, c.logNote()))
}

func (t *Table) changed() {
	if t.hooks.Changed != nil {
		t.hooks.Changed()
	}
}

func (c *command) exitText() string {
	switch {
	case errors.Is(c.err, errKilled):
		return "was killed"
	case errors.Is(c.err, ErrTimeout):
		return fmt.Sprintf("timed out after %g seconds", c.Timeout.Seconds())
	case c.err != nil:
		return "failed: " + c.err.Error()
	}
	return fmt.Sprintf("exited with code %d", c.code)
}

// firstNote is all that a model is told about jobs, since the prompt does not mention them.
func (c *command) firstNote(yielded, served bool, logErr error) string {
	note := fmt.Sprintf(leftNote+", as job %d.", c.number)
	if yielded {
		note = fmt.Sprintf(yieldedNote+" %s, as job %d. You will be told when it ends, and it is stopped when Tau exits.", c.age(), c.number)
	}
	if logErr != nil {
		note += " Its later output is lost: " + logErr.Error() + "."
	}
	switch {
	case c.ByUser:
	case served && c.takesInput():
		note += fmt.Sprintf(" Give it a line with `tau jobs send %d TEXT`, see what it printed with `tau jobs wait %[1]d SECONDS`, and stop it with `tau jobs kill %[1]d`.", c.number)
	case served && yielded:
		note += fmt.Sprintf(" If you need its result, run `tau jobs wait %d`. To stop it, run `tau jobs kill %[1]d`.", c.number)
	case served:
		note += fmt.Sprintf(" To stop them, run `tau jobs kill %d`.", c.number)
	case yielded:
		note += " `tau jobs` is not available where your commands run, so follow it with the read tool."
	}
	return "[" + note + c.logNote() + "]"
}

func (c *command) takesInput() bool {
	c.table.mu.Lock()
	defer c.table.mu.Unlock()
	return c.input != nil
}

func (c *command) age() time.Duration { return time.Since(c.started).Round(time.Second) }

// title returns the start of the command, on one line.
func (c *command) title() string {
	title := []rune(strings.Join(strings.Fields(c.Script), " "))
	if len(title) > maxName {
		return string(title[:maxName-1]) + "…"
	}
	return string(title)
}

func (c *command) name() string { return fmt.Sprintf("job %d (%s)", c.number, c.title()) }

func (c *command) logNote() string {
	if c.log == nil {
		return ""
	}
	return " Log: " + c.log.Path()
}

func processNote(pids []int) string {
	if len(pids) == 0 {
		return ""
	}
	return " as process " + strings.ReplaceAll(strings.Trim(fmt.Sprint(pids), "[]"), " ", ", ")
}
