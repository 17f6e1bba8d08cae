package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

// memoryCap limits the data of each process of a large workload.
const memoryCap = 512 << 20

// largeWorkloads come in pairs of a size and ten times that, to show how the cost grows. They are for Tau only.
func largeWorkloads() []workload {
	var all []workload
	for _, kind := range []struct {
		name string
		size int
		run  func(*trial, int) float64
	}{
		{"Resume a session of %d MB", 100, func(s *trial, mb int) float64 { return resume(s, 200*mb) }},
		{"Export a session of %d MB", 100, export},
		{"%d tool turns, CPU time", 300, toolTurns},
		{"A command prints %d MB", 100, loudCommand},
		{"Pick among %d sessions", 2000, pick},
		{"Complete @ among %d files", 50_000, complete},
		{"One prompt with %d extensions", 5, withExtensions},
		{"Idle for %d s, CPU time", 1, idle},
		{"A turn with checkpoints among %d files", 5000, checkpoint},
	} {
		for _, size := range []int{kind.size, 10 * kind.size} {
			all = append(all, workload{fmt.Sprintf(kind.name, size), func(s *trial) float64 {
				s.capped = true
				return kind.run(s, size)
			}})
		}
	}
	return all
}

func export(s *trial, mb int) float64 {
	c := s.rpc("--session", s.longSession(200*mb))
	return elapsed(func() { c.exchange(`{"type":"export_html","outputPath":"out.html"}`+"\n", `"success":true`) })
}

func loudCommand(s *trial, mb int) float64 {
	s.callTool(1, "bash", fmt.Sprintf(`{"command":"yes 'a line of some output' | head -c %d000000"}`, mb))
	return elapsed(s.rpc().prompt)
}

func pick(s *trial, count int) float64 {
	project := s.command().Dir
	for i := range count {
		stored := must(session.New(session.Options{CWD: project, Dir: session.ProjectDir(filepath.Join(s.home, ".pi/agent/sessions"), project)}))
		must(stored.AppendMessage(ai.NewUserMessage(fmt.Sprintf("topic-%d-end\n%s", i, strings.Repeat(markdown, 20)))))
		check(stored.Close())
	}
	return elapsed(func() {
		c := s.terminal("--resume")
		c.exchange("", "topic-")
		c.exchange(`"topic-7-en"`, "topic-7-end")
	})
}

func (s *trial) manyFiles(count int) {
	for i := range count {
		s.write(fmt.Sprintf("project/d%d/e%d/file%d.go", i/10_000, i/100, i), fmt.Sprintln("package p //", i))
	}
}

func complete(s *trial, count int) float64 {
	s.manyFiles(count)
	s.write("project/z/z/needle_in_hay.go", "")
	c := s.terminal()
	c.exchange("", "bench-model")
	return elapsed(func() { c.exchange("@needle", "_in_hay") })
}

func idle(s *trial, seconds int) float64 {
	s.extensions(1)
	s.warm()
	c := s.terminal()
	c.exchange("", "bench-model")
	c.exchange("hello\r", "Finished")
	time.Sleep(3 * time.Second) // for the last frames
	return s.cpu(func() { time.Sleep(time.Duration(seconds) * time.Second) })
}

// checkpoint gives the mean time of a turn that changes one file, after the first snapshot.
func checkpoint(s *trial, count int) float64 {
	const turns = 10
	s.manyFiles(count)
	c := s.rpc("-e", "builtin:checkpoints")
	fmt.Fprintf(os.Stderr, "among %d files, the first answer took %.0f ms\n", count, elapsed(c.prompt))
	wait := func() { c.exchange(`{"type":"bash","command":"true"}`+"\n", `"command":"bash"`) }
	fmt.Fprintf(os.Stderr, "the first command then waited %.0f ms for the snapshot\n", elapsed(wait))
	if stores := must(filepath.Glob(filepath.Join(s.home, ".pi/agent/checkpoints/*/index"))); len(stores) == 0 {
		panic("no snapshot was made")
	}
	s.callTool(1+turns, "bash", `{"command":"echo more# >> d0/e0/file0.go"}`)
	return elapsed(c.prompt) / turns
}
