package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// stillRunning is the exit code of a wait that ended before its job, as it is of timeout(1).
	stillRunning = 124
	// maxShown, in bytes, keeps what a wait prints within what a result can hold.
	maxShown = 40 << 10
	// lastShown is how much of the end of a log the log action prints.
	lastShown = 4 << 10
	// maxUnread is how many sends can wait for a job to read them.
	maxUnread = 64
)

// Usage describes the actions of [Table.Do].
const Usage = `usage: tau jobs [ACTION]

For the commands that a model runs: shows and controls the jobs of its session.
A job is a command that yielded, or what a command left in the background.

  list              List the jobs (the default)
  wait N [SECONDS]  Wait for job N and print its new output. Exits with the
                    job's code, or with 124 if the job is still running.
  log N             Print the end of its log
  kill N            End it, with its children
  input             Give a command input that is sent later, and make it a job:
                    tau jobs input | python3 -i
  send N TEXT       Send that job a line
  close N           End that job's input`

// An action is one use of `tau jobs` or /jobs.
type action struct {
	*Table
	out io.Writer
	// caller is the command that ran `tau jobs`, if that is known.
	caller *command
	byUser bool
}

func (a action) sees(job *command) bool { return a.byUser || !job.ByUser }

// Do carries out one of the actions of [Usage] for the user.
func (t *Table) Do(ctx context.Context, args []string, out io.Writer) error {
	_, err := action{Table: t, out: out, byUser: true}.do(ctx, args)
	return err
}

func (a action) do(ctx context.Context, args []string) (exitCode int, err error) {
	if len(args) == 0 {
		args = []string{"list"}
	}
	verb, args := args[0], args[1:]
	most, known := map[string]int{"list": 0, "input": 0, "wait": 2, "log": 1, "kill": 1, "close": 1, "send": len(args)}[verb]
	switch {
	case !known:
		return 0, fmt.Errorf("there is no action %q; use list, wait, log, kill, input, send or close", verb)
	case len(args) > most:
		return 0, fmt.Errorf("%s does not take %q; see tau jobs --help", verb, args[most])
	case verb == "list":
		return 0, a.list()
	case verb == "input":
		return 0, a.relayInput(ctx)
	case len(args) == 0:
		return 0, fmt.Errorf("%s needs the number of a job", verb)
	}
	job, err := a.find(args[0])
	if err != nil {
		return 0, err
	}
	switch verb {
	case "wait":
		return a.wait(ctx, job, args[1:])
	case "log":
		return 0, a.printLog(job)
	case "kill":
		return 0, a.kill(ctx, job)
	case "send":
		return 0, a.send(job, strings.Join(args[1:], " ")+"\n")
	}
	return 0, a.send(job, "")
}

func (a action) find(word string) (*command, error) {
	number, _ := strconv.Atoi(strings.TrimPrefix(word, "%"))
	if found := a.jobs(func(c *command) bool { return c.number == number && a.sees(c) }); len(found) > 0 {
		return found[0], nil
	}
	return nil, fmt.Errorf("there is no job %q; jobs are numbered from 1 each time that Tau starts", word)
}

func (a action) list() error {
	var lines []string
	for _, job := range a.jobs(a.sees) {
		lines = append(lines, a.status(job)+job.logNote())
	}
	_, err := fmt.Fprintln(a.out, cmp.Or(strings.Join(lines, "\n"), "There are no jobs."))
	return err
}

// status has the job's age in it, so that a model which waits again and again does not seem to be in a loop.
func (a action) status(job *command) string {
	a.mu.Lock()
	outcome := job.outcome
	a.mu.Unlock()
	return fmt.Sprintf("Job %d (%s) %s.", job.number, job.title(), cmp.Or(outcome, "is still running after "+job.age().String()))
}

// watch notes that the model will hear of a job's end from this action, until done is called.
func (a action) watch(job *command) (done func()) {
	count := func(change int) {
		a.mu.Lock()
		defer a.mu.Unlock()
		job.watched += change
		a.caller.waits += change
	}
	if a.caller == nil || !a.caller.Yields || a.caller.yielded() {
		return func() {} // what it prints goes to the user, a program or a log
	}
	count(1)
	return func() { count(-1) }
}

func (a action) wait(ctx context.Context, job *command, seconds []string) (exitCode int, err error) {
	if job == a.caller {
		return 0, errors.New("a job cannot wait for itself")
	}
	var limit <-chan time.Time
	if len(seconds) > 0 {
		duration, err := time.ParseDuration(strings.TrimSuffix(seconds[0], "s") + "s")
		if err != nil {
			return 0, fmt.Errorf("%q is not a number of seconds", seconds[0])
		}
		limit = time.After(duration)
	}
	var leaving chan struct{}
	if a.caller != nil && !a.caller.yielded() {
		leaving = a.caller.leaving
	}
	// What a yielded command leaves in the background may never end, and its result does not depend on that.
	over := job.ended
	if job.yielded() {
		over = job.exited
	}
	defer a.watch(job)()
	select {
	case <-over:
		return a.reportEnd(ctx, job)
	case <-limit:
	case <-leaving:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	return stillRunning, a.report(job, a.status(job))
}

func (a action) reportEnd(ctx context.Context, job *command) (exitCode int, err error) {
	if job.leftover != nil && job.yielded() {
		return job.code, a.report(job, fmt.Sprintf("Job %d (%s) %s, and left processes in the background.", job.number, job.title(), job.exitText()))
	}
	select {
	case <-job.ended:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	if job.err != nil {
		exitCode = 1
	} else if job.leftover == nil {
		exitCode = job.code
	}
	return exitCode, a.report(job, a.status(job))
}

// report prints the output that the model has not seen, and then a status.
func (a action) report(job *command, status string) error {
	var text string
	if job.log != nil && !a.byUser {
		var whole bool
		if text, whole = job.log.Unread(maxShown); !whole {
			status += " This is only the end of its output." + job.logNote()
		}
	}
	_, err := fmt.Fprintf(a.out, "%s[%s]\n", withLineEnd(text), status)
	return err
}

func withLineEnd(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

func (a action) printLog(job *command) error {
	if job.log == nil {
		return fmt.Errorf("job %d has no log, because its command sent the output elsewhere", job.number)
	}
	_, err := fmt.Fprintf(a.out, "%s[%s%s]\n", withLineEnd(job.log.Last(lastShown)), a.status(job), job.logNote())
	return err
}

func (a action) kill(ctx context.Context, job *command) error {
	defer a.watch(job)()
	job.stop(errKilled)
	select {
	case <-job.exited:
	case <-ctx.Done():
		return ctx.Err()
	}
	if job.leftover != nil {
		if err := job.leftover.Kill(); err != nil {
			return fmt.Errorf("job %d goes on: %w", job.number, err)
		}
	}
	select {
	case <-job.ended:
	case <-ctx.Done():
		return ctx.Err()
	}
	_, err := fmt.Fprintln(a.out, a.status(job))
	return err
}

// relayInput prints what is sent to the calling command, until its input is closed.
//
// Commands get no pipe as their input from the start, because `cat`, `rg` and
// every prompt would then wait for it. One that wants input asks for it so.
func (a action) relayInput(ctx context.Context) error {
	input, err := a.openInput()
	if err != nil {
		return err
	}
	defer func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.caller.inputOver = true
	}()
	for {
		select {
		case text := <-input:
			if _, err := io.WriteString(a.out, text); err != nil || text == "" {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
}

func (a action) openInput() (chan string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.caller == nil || !a.caller.Yields:
		return nil, errors.New("input works only in a command of the model's, as in: tau jobs input | python3 -i")
	case a.caller.input != nil:
		return nil, errors.New("this command has used its input already")
	}
	a.caller.input = make(chan string, maxUnread)
	a.caller.nudge()
	return a.caller.input, nil
}

// send passes text to a job's input. Empty text ends the input.
func (a action) send(job *command, text string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case job.outcome != "":
		return fmt.Errorf("job %d %s", job.number, job.outcome)
	case job.input == nil:
		return fmt.Errorf("job %d has no input; to give a command one, start it as: tau jobs input | COMMAND", job.number)
	case job.inputOver:
		return fmt.Errorf("the input of job %d has ended", job.number)
	}
	select {
	case job.input <- text:
		job.inputOver = text == ""
		return nil
	default:
		return fmt.Errorf("job %d is not reading its input", job.number)
	}
}

// bySerial returns the command with a serial number, or nil.
func (t *Table) bySerial(serial int) *command {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.commands, func(c *command) bool { return c.serial == serial }); i >= 0 {
		return t.commands[i]
	}
	return nil
}
