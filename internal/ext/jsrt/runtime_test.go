package jsrt_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/internal/ext/jsrt"
)

func TestGoFunctions(t *testing.T) {
	type point struct {
		X int `json:"x"`
	}
	news := make(chan string, 1)
	config := jsrt.Config{
		Bundler: library(`import { bind, bindAsync } from "tau:runtime";
			console.log(bind("echo")("你好\0", 2.5, true, Buffer.from("abc").subarray(1)), bind("move")({ x: 1 }));
			try { bind("fail")(); } catch (error) { console.log(error.message); }
			try { bind("move")("text"); } catch (error) { console.log(error.code); }
			bindAsync("next")().then(console.log).then(() => bindAsync("fail")()).catch((error) => console.log(error.message));
			setTimeout(() => bind("post")("later"), 5);`),
		Funcs: map[string]any{
			"echo": func(s string, n float64, b bool, data []byte) []any { return []any{s, n, b, string(data)} },
			"move": func(p point) (point, error) { return point{p.X + 1}, nil },
			"fail": func() error { return errors.New("refused") },
			"next": func(context.Context) string { return <-news },
			"post": func(s string) { news <- s },
		},
	}
	got, code := runConfig(t, config, nil)
	expect(t, got, code, "[ '你好\\x00', 2.5, true, 'bc' ] { x: 2 }\nrefused\nERR_INVALID_ARG_TYPE\nlater\nrefused\n")
}

func TestHowAProgramEnds(t *testing.T) {
	for name, c := range map[string]struct {
		source, want string
		code         int
	}{
		"exit code":    {`process.exitCode = 4; process.on("exit", (code) => console.log("bye", code));`, "bye 4", 4},
		"exit":         {`setInterval(() => {}, 5); (async () => { try { process.exit(3); } finally { console.log("leak"); } })(); console.log("leak");`, "", 3},
		"exception":    {`setTimeout(() => { throw new RangeError("boom"); }); setTimeout(() => console.log("leak"), 50);`, "RangeError: boom", 1},
		"rejection":    {`Promise.reject(new Error("stray"));`, "Error: stray", 1},
		"late handler": {`const p = Promise.reject(1); queueMicrotask(() => p.catch(() => console.log("caught")));`, "caught", 0},
		"listeners": {`process.on("uncaughtException", (e) => console.log(e.message)).on("unhandledRejection", console.log.bind(null, "r%s%c"));
			Promise.reject(1); setTimeout(() => { throw new Error("x"); });`, "r1\nx", 0},
		"unref": {`setTimeout(() => console.log("leak"), 60000).unref(); process.once("beforeExit", () => setImmediate(console.log, "more"));`, "more", 0},
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, run runner) {
				got, code := run(t, library(c.source))
				if _, printed, _ := strings.Cut(got, "^\n"); printed != "" {
					got = printed // Node quotes the source first
				}
				if code != c.code || !strings.Contains(got, c.want) || strings.Contains(got, "leak") {
					t.Errorf("exit code %d, output:\n%s", code, got)
				}
			})
		})
	}
}

func TestRunawayCodeThrowsAndTheProgramGoesOn(t *testing.T) {
	got, code := runConfig(t, jsrt.Config{MemoryLimit: 32 << 20, Bundler: library(`
		const attempt = (f) => { try { f(); } catch (error) { console.log(error.message); } };
		attempt(function deeper() { return deeper() + 1; });
		attempt(() => { const all = []; for (;;) all.push(new Uint8Array(1 << 20)); });
		console.log("alive");`)}, nil)
	expect(t, got, code, "stack overflow\nout of memory\nalive\n")
}

func TestInterruptEndsOnlyTheRunningCode(t *testing.T) {
	var runtime *jsrt.Runtime
	got, code := runConfig(t, jsrt.Config{
		Funcs: map[string]any{"interrupt": func() { runtime.Interrupt() }},
		Bundler: library(`import { bind } from "tau:runtime";
			const spin = () => { bind("interrupt")(); for (;;) try { while (true) {} } catch {} };
			process.on("uncaughtException", (error) => console.log("uncaught", /at spin/.test(error.stack)));
			setTimeout(spin, 1);
			setTimeout(() => (async () => { await 0; spin(); })().catch((error) => console.log("rejected", error.message)), 2);
			setTimeout(() => { bind("interrupt")(); /(a+)+$/.test("a".repeat(64) + "b"); }, 3);
			setTimeout(() => console.log("alive"), 4);`),
	}, func(r *jsrt.Runtime) { runtime = r })
	expect(t, got, code, "uncaught true\nrejected interrupted\nuncaught false\nalive\n")
}

func TestContextEndsAProgram(t *testing.T) {
	for _, source := range []string{`for (;;) {}`, `setInterval(() => {}, 1e6);`, `(async () => { for (;;) await 0; })();`} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := jsrt.New(jsrt.Config{Bundler: library(source), Main: "main.ts"}).Run(ctx)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ended with %v", source, err)
		}
	}
}
