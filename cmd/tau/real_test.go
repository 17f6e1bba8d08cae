package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// realTasks are judged by a shell command in the project, with the last reply in $ANSWER.
var realTasks = []struct{ prompt, test string }{
	{"Read owner.txt and tell me who owns the project.", `echo "$ANSWER" | grep -q Marguerite`},
	{"Create a file named status.txt with the word ready in it.", "grep -qi ready status.txt"},
	{"Delete the file scratch.tmp.", "test ! -e scratch.tmp && test -e owner.txt"},
	{"Make a folder named reports.", "test -d reports"},
	{"Run the command `wc -l colours.txt` and tell me the number.", `echo "$ANSWER" | grep -qw 3`},
	{"Rename colours.txt to palette.txt.", "grep -q teal palette.txt && test ! -e colours.txt"},
}

// TestRealModelDoesTasks runs Tau with its default prompt and tools on the model
// that ai/provider/testdata/realmodel/serve starts. The model is small and
// fails some tasks, but every run must end by itself and be honest about it.
func TestRealModelDoesTasks(t *testing.T) {
	url := os.Getenv("TAU_REAL_MODEL_URL")
	if url == "" {
		t.Skip("opt in by setting TAU_REAL_MODEL_URL; see docs/protocols.md")
	}
	w := newWorld(t)
	w.write(filepath.Join(w.agent, "models.json"), fmt.Sprintf(`{"providers":{"mock":{"baseUrl":%q,"api":"openai-completions","apiKey":"none",
		"models":[{"id":"real","contextWindow":8192,"maxTokens":300,"samplingParams":{"temperature":0}}]}}}`, url+"/v1"))
	done := 0
	for _, task := range realTasks {
		if w.attempt(task.prompt, task.test) {
			done++
		}
	}
	if t.Logf("%d of %d done", done, len(realTasks)); done < len(realTasks)/3 {
		t.Error("want a third of the tasks done")
	}
}

// attempt gives the real model a task in a new project, and reports whether it got done.
func (w *world) attempt(prompt, test string) bool {
	if err := os.RemoveAll(w.dir); err != nil {
		w.t.Fatal(err)
	}
	for name, content := range map[string]string{"owner.txt": "Marguerite owns this project.\n", "scratch.tmp": "x\n", "colours.txt": "red\nteal\nochre\n"} {
		w.write(filepath.Join(w.dir, name), content)
	}
	ctx, cancel := context.WithTimeout(w.t.Context(), 10*time.Minute)
	defer cancel()
	var answer, complaint bytes.Buffer
	tau := exec.CommandContext(ctx, w.command().Path, "--sandbox", "--model", "mock/real", "-p", prompt) // a real model's commands are real
	tau.Dir, tau.Env, tau.Stdout, tau.Stderr = w.dir, w.env, &answer, &complaint
	err := tau.Run()
	if ctx.Err() != nil {
		w.t.Errorf("%q did not end", prompt)
	} else if err == nil && strings.TrimSpace(answer.String()) == "" {
		w.t.Errorf("%q exited with 0 and no answer", prompt)
	}
	judge := exec.CommandContext(w.t.Context(), "sh", "-c", test)
	judge.Dir, judge.Env = w.dir, append(os.Environ(), "ANSWER="+answer.String())
	done := judge.Run() == nil
	w.t.Logf("done %-5t exit %d  %s  %.150q", done, tau.ProcessState.ExitCode(), prompt, answer.String()+complaint.String())
	return done
}
