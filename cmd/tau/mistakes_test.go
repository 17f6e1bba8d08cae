package main

import (
	"path/filepath"
	"testing"
)

func TestMistypedCommandLinesNameTheWayOut(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.run("help").stdout, "Usage:", "--sandbox-network")
	wantAll(t, w.run("help", "mcp").stdout, "tau mcp add")
	wantAll(t, w.run("version").stdout, "interfaces")
	if sent := w.model.Requests(); len(sent) > 0 {
		t.Errorf("the model got %s", sent[0].Body)
	}
	wantAll(t, w.run("--system-prompt", "promt.md", "-p", "hi").stderr, "promt.md: there is no such file")
}

func TestMistypedFilesNameTheCause(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.agent, "settings.json"),
		`{"extensions": ["+builtin:permision-gate", "-builtin:codemode"], "tau": {"sandbox": {"writeable": []}}}`)
	w.write(filepath.Join(w.agent, "models.json"), `{"providers": {
		"open": {"baseUrl": "http://127.0.0.1:1", "api": "openai-completions", "models": [{"id": "a", "context_window": 8000}]},
		"lab": {"baseUrl": "http://127.0.0.1:1", "api": "openai-completions", "apiKey": "$LAB_KEY", "models": [{"id": "b"}]}}}`)
	said := w.fail("-p", "hi")
	wantAll(t, said, "did you mean permission-gate?", `line 2: providers.open.models.0.context_window: has no effect; did you mean "contextWindow"?`,
		"open has no key", "the key of lab (apiKey) names a variable that is not set")
	wantNone(t, said, "codemode", "codex", "ollama")
	wantAll(t, w.fail("--sandbox", "-p", "hi"), "tau.sandbox.writeable is wrong: the names there are", "writable")
}

func TestASessionIsExportedByItsID(t *testing.T) {
	w := newWorld(t)
	w.run("--session-id", "mine", "-p", "hi")
	wantAll(t, w.run("--export", "mine").stdout, "tau-session-mine.html")
}
