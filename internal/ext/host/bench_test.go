package host_test

import (
	"context"
	"strconv"
	"testing"

	"github.com/tau/tau/ai"
)

func benchBothRuntimes(b *testing.B, bench func(b *testing.B, w *world)) {
	for _, runtime := range []string{"embedded", "node"} {
		b.Run(runtime, func(b *testing.B) { bench(b, newWorld(b, runtime)) })
	}
}

// BenchmarkGatedCall is two round trips: a gate, then an extension's tool.
func BenchmarkGatedCall(b *testing.B) {
	benchBothRuntimes(b, func(b *testing.B, w *world) {
		w.extension("a", `pi.on("tool_call", () => {}); tool("t", async () => text(""));`)
		w.start()
		for b.Loop() {
			w.CallTool(context.Background(), "parent", ai.ToolCall{ID: "id", Name: "t"}, nil)
		}
	})
}

func BenchmarkSynchronousCall(b *testing.B) {
	benchBothRuntimes(b, func(b *testing.B, w *world) {
		w.extension("a", `command("ask", (ctx, n) => { for (let i = 0; i < n; i++) ctx.isIdle() });`)
		w.start()
		b.ResetTimer()
		w.prompt("/ask " + strconv.Itoa(b.N))
	})
}
