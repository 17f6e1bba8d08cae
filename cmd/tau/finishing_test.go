package main

import (
	"bufio"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

func shellCall(command string) aitest.Reply {
	return aitest.Call("bash", map[string]string{"command": command})
}

func (w *world) wantRequests(n int) {
	w.t.Helper()
	if got := len(w.model.Requests()); got != n {
		w.t.Errorf("the model got %d requests, want %d", got, n)
	}
}

func TestTausOwnWordsAreShownAndReplay(t *testing.T) {
	w := newWorld(t, slices.Repeat([]aitest.Reply{{}}, 4)...)
	w.extension("payload", `pi.on("before_provider_request", (e) => ({ ...e.payload, seed: 1 }));`)
	wantAll(t, w.fail("-p", "go"), "to the model: Your reply was empty.", "no answer in 4 tries")
	wantAll(t, w.run("context", "--request", "-c", "next").stdout, "Your reply was empty.")
	wantAll(t, w.run("context", "-c", "next").stdout, "[Tau's note] Your reply was empty.", "[user] go")
	wantAll(t, w.run("replay", w.sessions()[0]).stdout, "Requests compared: 4.")
}

func TestTheTurnBudgetLeavesASessionThatGoesOn(t *testing.T) {
	w := newWorld(t, shellCall("echo one"), shellCall("echo two"))
	wantAll(t, w.fail("--max-turns", "2", "--mode", "json", "go"), `"stopReason":"error"`, "--max-turns")
	w.wantRequests(2)
	wantAll(t, w.run("--max-turns", "1", "-c", "-p", "again").stdout, "done")
	wantAll(t, w.sent(), `"content":"two`)
}

func TestBadLimitsAreRefused(t *testing.T) {
	w := newWorld(t)
	for _, option := range [][2]string{
		{"--max-turns", "0"}, {"--max-turns", "2.5"}, {"--max-cost", ""}, {"--max-cost", "NaN"}, {"--max-cost", "1,50"}, {"--until", " "}, {"--until-retries", "few"},
	} {
		wantAll(t, w.fail(option[0], option[1], "-p", "go"), option[0]+" needs")
	}
	wantAll(t, w.fail("--until", "true", "-p"), "never ran")
	w.wantRequests(0)
}

func TestACostLimitOnAModelWithoutPricesIsRefused(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.fail("--max-cost", "1", "-p", "go"), "mock/one has no known cost")
	wantAll(t, w.fail("--max-cost", "1", "--model", "mock/unlisted", "-p", "go"), "mock/unlisted has no known cost")
	w.wantRequests(0)
}

func TestUntilSendsFailuresBack(t *testing.T) {
	const check = "test -e fixed || { echo missing-$((1 + 1)); exit 3; }"
	for name, args := range map[string][]string{"flag": {"--no-extensions", "--until", check}, "command": {"/until " + check}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, aitest.Say("all fixed"), shellCall("touch fixed"), aitest.Say("now it is"))
			wantAll(t, w.run(append(args, "-p", "go")...).stdout, "now it is")
			wantAll(t, w.sent(), "missing-2", "exited with code 3")
			w.wantRequests(3)
			wantAll(t, w.run("replay", w.sessions()[0]).stdout, "Requests compared: 3.")
		})
	}
}

func TestUntilNeverPassesARunWhoseCheckFails(t *testing.T) {
	for i, c := range []struct {
		args     []string
		requests int
		want     string
	}{
		{[]string{"--until", "echo broken; false"}, 6, "broken"},
		{[]string{"--until", "false", "--max-turns", "2"}, 2, "--max-turns"},
		{[]string{"--until", "sleep 600", "--until-timeout", "1", "--until-retries", "0"}, 1, "stopped after 1 s"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			w := newWorld(t)
			wantAll(t, w.fail(append(c.args, "-p", "go")...), "The run was stopped", c.want)
			w.wantRequests(c.requests)
		})
	}
}

func TestAnIdlePipeIsExplainedAndStillRead(t *testing.T) {
	w := newWorld(t)
	cmd := w.command("-p", "go")
	stdin, _ := cmd.StdinPipe()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	wantAll(t, line, "waiting for standard input")
	fmt.Fprint(stdin, "late words")
	stdin.Close()
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	wantAll(t, w.sent(), "late words")
}

func TestWhatAnExtensionSpendsCountsOnce(t *testing.T) {
	const conversation = `{messages: [{role: "user", content: "aside", timestamp: 1}]}`
	for name, ask := range map[string]string{
		"pi-ai":    `(await import("@earendil-works/pi-ai")).complete(ctx.model, ` + conversation + `, {apiKey: "test-key"})`,
		"registry": `ctx.modelRegistry.complete(ctx.model, ` + conversation + `)`,
	} {
		for _, usage := range []string{"undefined", "reply.usage"} {
			t.Run(name+" reporting "+usage, func(t *testing.T) {
				call := aitest.Call("ask", "{}")
				w := newWorld(t, call, aitest.Say("a"), call, aitest.Say("b"), call, aitest.Say("c"))
				models := filepath.Join(w.agent, "models.json")
				w.write(models, strings.Replace(w.read(models), `"id":"one"`, `"id":"one","cost":{"input":10000,"output":0,"cacheRead":0,"cacheWrite":0}`, 1))
				w.extension("ask", `pi.registerTool({name: "ask", description: "x", parameters: {type: "object"}, async execute(_id, _args, _signal, _update, ctx) {
					const reply = await `+ask+`;
					return {content: [{type: "text", text: "asked"}], usage: `+usage+`};
				}});`)
				wantAll(t, w.fail("--max-cost", "2.5", "-p", "go"), "$3.0000 has been spent") // each request costs a dollar
				w.wantRequests(3)
			})
		}
	}
}
