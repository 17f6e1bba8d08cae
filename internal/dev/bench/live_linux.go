package main

import (
	"strings"

	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/jsonx"
)

// liveWorkloads need commands that only Tau has. Their memory is that of one session's process.
func liveWorkloads() []workload {
	return []workload{
		{"Attach to a session of 1,000 messages", attach},
		{"List 100 idle sessions, and the memory of the largest", listIdle},
	}
}

// inBackground starts a session, and returns its id when it is idle.
func (s *trial) inBackground(args ...string) string {
	id := strings.TrimSpace(string(must(s.command(append(args, "--background", "hello")...).Output())))
	s.cleanUp = append(s.cleanUp, func() { check(s.command("kill", id).Run()) })
	check(s.command("wait", id).Run())
	return id
}

func (s *trial) live() (all []sessionproc.Status) {
	check(jsonx.Unmarshal(must(s.command("ps", "--json").Output()), &all))
	return all
}

func attach(s *trial) float64 {
	stored := s.history(1000, markdown)
	path := stored.Path()
	check(stored.Close())
	id := s.inBackground("--session", path)
	ms := elapsed(func() { s.terminal("attach", id).exchange("", "bench-model") })
	s.pid = s.live()[0].PID
	return ms
}

func listIdle(s *trial) float64 {
	for range 100 {
		s.inBackground()
	}
	var all []sessionproc.Status
	ms := elapsed(func() { all = s.live() })
	if len(all) != 100 {
		panic("not all sessions are live")
	}
	largest := 0.0
	for _, session := range all {
		if _, private := memory(session.PID); private > largest {
			s.pid, largest = session.PID, private
		}
	}
	return ms
}
