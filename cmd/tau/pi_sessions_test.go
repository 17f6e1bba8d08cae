package main

import (
	"os"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

// TestPiAndTauTakeTurns runs with TAU_TEST_PI set to the path of Pi's program.
func TestPiAndTauTakeTurns(t *testing.T) {
	pi := os.Getenv("TAU_TEST_PI")
	if pi == "" {
		t.Skip("set TAU_TEST_PI to the path of pi")
	}
	for _, order := range []string{"tau pi tau pi", "pi tau pi tau"} {
		t.Run(order, func(t *testing.T) {
			w := newWorld(t)
			w.settings(`"quietStartup":true`) // Pi takes no trailing comma
			w.write("notes.txt", "the file's text")
			var said []string
			for turn, program := range strings.Fields(order) {
				mark := program + "-" + strings.Repeat("i", turn+1) + "."
				w.model.Plan(aitest.Call("read", `{"path":"notes.txt"}`), aitest.Say("answer-"+mark))
				cmd := w.command("-c", "-p", "question-"+mark)
				if program == "pi" {
					cmd.Path, cmd.Args[0] = pi, pi
				}
				if output, err := cmd.CombinedOutput(); err != nil || strings.TrimSpace(string(output)) != "answer-"+mark {
					t.Fatalf("%s: %v\n%s", program, err, output)
				}
				wantAll(t, w.sent(), append(said, "question-"+mark)...)
				if got := strings.Count(w.sent(), "the file's text"); got != turn+1 || len(w.sessions()) != 1 {
					t.Fatalf("%s sent %d tool results; the sessions are %v", program, got, w.sessions())
				}
				said = append(said, "question-"+mark, "answer-"+mark)
			}
		})
	}
}
