package harness

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/toolkit/jobs"
)

// jobNewsTime bounds the extensions' handlers for the message about a job's end, which an exit waits for.
const jobNewsTime = 5 * time.Second

// sessionJobs connects a session with its table of jobs. The table lasts as
// long as the session does, so a server survives /reload and /new.
type sessionJobs struct {
	*jobs.Table
	session *Session
	// showing keeps an older count from reaching the footer after a newer one.
	showing sync.Mutex
}

func newSessionJobs(s *Session) *sessionJobs {
	j := &sessionJobs{session: s}
	j.Table = jobs.New(jobs.Hooks{YieldAfter: j.yieldAfter, Changed: j.showCount, Begun: j.begun})
	s.Subscribe(j.observe)
	crash.Go(scratch.Sweep) // the logs and saved files of earlier sessions
	return j
}

func (j *sessionJobs) yieldAfter() time.Duration {
	const year = 365 * 24 * 3600 // a longer time could overflow
	return time.Duration(min(j.session.settings().Tau.CommandYieldSeconds, year) * float64(time.Second))
}

// observe runs as a subscriber, so what publishes an event must go to another goroutine.
func (j *sessionJobs) observe(event Event) {
	switch event := event.(type) {
	case *agent.ToolStart:
		j.SetModelCall(event.ToolCallID, event.ToolName == "bash" && event.ParentToolCallID == "")
	case *agent.ToolEnd:
		j.SetModelCall(event.ToolCallID, false)
	case *QueueUpdate:
		j.SetSteering(len(event.Steering) > 0)
	case *Ready:
		if j.Running() > 0 {
			crash.Go(func() {
				j.EndOutside(j.session.ToolOptions().OutputDir)
				j.showCount() // a reset cleared the footer
			})
		}
	}
}

func (j *sessionJobs) showCount() {
	j.showing.Lock()
	defer j.showing.Unlock()
	status := &Status{Key: "tau.jobs"}
	if n := j.Running(); n == 1 {
		status.Text = "1 job running"
	} else if n > 1 {
		status.Text = fmt.Sprintf("%d jobs running", n)
	}
	j.session.Show(status)
}

// begun returns the function that tells of a new job's end. The news starts no
// run, since that would spend money unasked: the model reads it with its next request.
func (j *sessionJobs) begun(byUser bool) func(news string) {
	s := j.session
	conversation := s.Store().Header().ID
	return func(news string) {
		if byUser || s.Store().Header().ID != conversation {
			s.Show(&Notice{Message: news}) // this conversation's model never heard of the job
			return
		}
		ctx, cancel := context.WithTimeout(s.life, jobNewsTime)
		defer cancel()
		s.storeBetweenTurns(ctx, &ai.CustomMessage{CustomType: "tau.job", Content: ai.TextContents(news), Display: true, Timestamp: ai.Now()})
	}
}

// close ends the jobs that yielded, and tells the user of them and of those that stay.
func (j *sessionJobs) close() {
	for _, sentence := range j.Close() {
		j.session.Warn(sentence)
	}
}
