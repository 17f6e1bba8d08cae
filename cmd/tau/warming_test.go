package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

func TestCacheWarmingDuringALongCommand(t *testing.T) {
	w := newWorld(t, aitest.Call("bash", map[string]string{"command": "until test -e decided; do sleep 0.1; done"}))
	w.write(filepath.Join(w.agent, "models.json"), fmt.Sprintf(`{"providers":{"mock":{"baseUrl":%q,"api":"openai-completions","apiKey":"test-key",
		"models":[{"id":"one","promptCache":{"short":10.2},"cost":{"input":4,"output":20,"cacheRead":0.4,"cacheWrite":0}}]}}}`, w.model.URL))
	w.settings(`"cacheWarming":"streaming"`)
	w.extension("decide", `let asked = 0;
		pi.on("cache_warming_decision", (event) => {
			if (++asked === 1) return { action: "warm" };
			require("node:fs").writeFileSync("decided", JSON.stringify(event));
		});`)
	w.run("-p", "go")
	requests := w.model.Requests()
	if len(requests) != 3 {
		t.Fatalf("%d requests", len(requests))
	}
	if want := strings.Replace(string(requests[0].Body), `tokens":16384`, `tokens":1`, 1); string(requests[1].Body) != want {
		t.Errorf("the refresh is %s", requests[1].Body)
	}
	wantAll(t, w.read("decided"), `"continuationProbability":1`, `"action":"stop"`, `"missCost":0.000`)
	wantAll(t, w.read(w.sessions()[0]), `"kind":"cache_warm","provider":"mock","model":"one"`)
}
