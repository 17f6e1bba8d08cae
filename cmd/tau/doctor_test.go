package main

import (
	"path/filepath"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

func TestDoctorPassesASoundSetUpWithoutARequest(t *testing.T) {
	w := newWorld(t, aitest.Say("OK"), aitest.Fail("401 test-key is wrong"))
	w.extension("sound", "")
	wantAll(t, w.run("doctor").stdout, "mock: from apiKey", "mock/one", "sound.ts, on Tau's own runtime", "Sandbox", "Terminal", "Faults: 0")
	if len(w.model.Requests()) > 0 || len(w.sessions()) > 0 {
		t.Error("the doctor sent a request, or left a session")
	}
	wantAll(t, w.run("doctor", "--request").stdout, "mock/one answered")
	wantAll(t, w.fail("doctor", "--request"), "401 [redacted] is wrong", "tau auth login mock")
}

func TestDoctorNamesEachFaultWithItsRemedy(t *testing.T) {
	w := newWorld(t)
	w.settings(`"packages": ["npm:absent"], "theme": 3`)
	w.extension("sound", "")
	w.extension("broken", `throw new Error("no luck")`)
	w.write(w.agent+"/auth.json", `{"xai": {"type": "oauth", "access": "a", "refresh": "r", "expires": 1}, "groq": {"type": "api_key", "key": "!exit 3"}}`)
	w.write(w.agent+"/mcp.json", `{"mcpServers": {"gone": {"command": "no-such-program"}}}`)
	wantAll(t, w.fail("doctor"), "xai has expired", "XAI_API_KEY", "groq (auth.json): its command failed", "no luck", "sound.ts, on",
		"npm:absent is not installed", "tau mcp remove", "FAULT  Settings")
}

func TestTheDebugLogHasEventsAndNoSecrets(t *testing.T) {
	w := newWorld(t, aitest.Fail("500 cannot use test-key"), aitest.Call("bash", map[string]string{"command": "echo private-output"}), aitest.Say("private-answer"))
	w.env = append(w.env, "TAU_DEBUG=1")
	path := filepath.Join(w.agent, "tau-debug.log")
	wantAll(t, w.run("-p", "private-question").stderr, path)
	log := w.read(path)
	wantAll(t, log, "name=mock/one", "status=500", "auto_retry_start", "cannot use [redacted]", "tool=bash", "stop=stop")
	wantNone(t, log, "test-key", "private-")
}
