package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/base/jsonx"
)

func TestPrintDoesRealWork(t *testing.T) {
	w := newWorld(t, aitest.Call("edit", `{"path":"f.txt","edits":[{"oldText":"wrong","newText":"right"}]}`), aitest.Say("Mended."))
	w.write("f.txt", "wrong\n")
	if got := w.run("-p", "mend it"); got.stdout != "Mended.\n" || got.stderr != "" || w.read("f.txt") != "right\n" {
		t.Errorf("got %+v and %q", got, w.read("f.txt"))
	}
}

// The prompt and the schemas are what users rely on not to drift. After a change
// that is meant, write the file again with UPDATE_GOLDEN=1.
func TestTheDefaultRequestIsGolden(t *testing.T) {
	w := newWorld(t)
	w.run("--tools", "+grep,+find,+ls", "-p", "hi")
	var request struct {
		Messages json.RawMessage `json:"messages"`
		Tools    json.RawMessage `json:"tools"`
	}
	project := strings.Trim(string(jsonx.Must(w.dir)), `"`)
	if err := jsonx.Unmarshal([]byte(strings.ReplaceAll(w.sent(), project, "/project")), &request); err != nil {
		t.Fatal(err)
	}
	got, _ := jsonx.MarshalIndent(request)
	const golden = "testdata/request.golden.json"
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(golden, append(got, '\n'), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(golden); string(got)+"\n" != string(want) {
		t.Errorf("the request differs from %s:\n%s", golden, got)
	}
	if w.run("-p", "hi"); len(w.sent()) > 4000 {
		t.Errorf("the first request has %d bytes", len(w.sent()))
	}
}

func TestInputsJoinTheFirstMessage(t *testing.T) {
	w := newWorld(t)
	w.write("notes.txt", "\xff\xfeh\x00i\x00\r\x00\n\x00")
	if got := w.try("piped\n", "@notes.txt", "first", "--", "-second"); got.code != 0 {
		t.Fatal(got)
	}
	wantAll(t, w.sent(), `piped\n\n<file name=`, `notes.txt\">\nhi\n</file>\n\nfirst`, `"-second"`)
	w.write("blob", "\x00\x01")
	wantAll(t, w.fail("-p", "@blob", "x"), "blob is neither text")
	wantAll(t, w.fail("-p", "@absent", "x"), "absent")
}

func TestFailuresExitWithOneAndSayWhy(t *testing.T) {
	cut := aitest.Say("half")
	cut.Truncated = true
	w := newWorld(t, aitest.Fail("401 wrong key"), cut, aitest.Fail("400 \x1b]2;title\x07bad"))
	wantAll(t, w.fail("-p", "go", "never sent"), "wrong key", "tau auth login mock")
	wantAll(t, w.fail("-p", "go"), "half\n", "output limit")
	wantNone(t, w.fail("--mode", "json", "go"), "\x1b")
	if got := len(w.model.Requests()); got != 3 {
		t.Errorf("%d requests, want 3", got)
	}
}

func TestBadArguments(t *testing.T) {
	w := newWorld(t)
	for args, want := range map[string]string{
		"--bogus -p x":        "unknown option --bogus",
		"-z":                  "unknown option -z",
		"--model":             "--model needs a value",
		"--mode yaml":         "text, json, rpc",
		"--print=yes":         "takes no value",
		"--provider mock":     "needs --model",
		"--model nonesuch x":  "nonesuch",
		"--fork a -c":         "--fork does not go with",
		"--session absent x":  "absent",
		"--session-id ../a x": "../a",
		"--mode rpc @f":       "takes no @FILE",
		"-r -p x":             "--resume",
		"-t read,+ls x":       "not both",
		"-t +l* x":            "exact name",
		"--name= x":           "not blank",
		"-e absent.ts x":      "absent",

		"--contnue":                          "did you mean --continue?",
		"-model x":                           "did you mean --model?",
		"docs setings":                       "did you mean settings?",
		"auth login antropic":                "did you mean anthropic?",
		"mcp add a https://docs.invalid/mcp": "goes after --url",
		"--ssh":                              "--ssh needs a value",
		"--docker -p hi":                     "--docker needs the name",
		"--ssh= -p hi":                       "--ssh needs the name",
	} {
		wantAll(t, w.fail(strings.Fields(args)...), want)
	}
	if len(w.model.Requests())+len(w.sessions()) > 0 {
		t.Error("a refused command line had an effect")
	}
}

func TestSessionFlags(t *testing.T) {
	w := newWorld(t)
	w.run("--session-id", "mine", "--model", "two:high", "alpha")
	w.run("--no-session", "-c", "passing")
	wantAll(t, w.sent(), "alpha", `"model":"two"`, `"reasoning_effort":"high"`)
	w.run("--fork", "min", "--session-id", "copy", "beta")
	w.run("--session-id", "mine", "gamma")
	wantAll(t, w.sent(), "alpha")
	wantNone(t, w.sent(), "beta", "passing")
	w.run("--session", "copy", "delta")
	wantAll(t, w.sent(), "alpha", "beta")
	wantAll(t, w.fail("--fork", "mine", "--session-id", "copy", "x"), "already")
	w.run("--session", "kept/new.jsonl", "epsilon")
	w.run("--session-dir", "flat", "zeta")
	flat, _ := filepath.Glob(filepath.Join(w.dir, "flat", "*.jsonl"))
	if len(w.sessions()) != 2 || len(flat) != 1 || !strings.Contains(w.read("kept/new.jsonl"), "epsilon") {
		t.Errorf("sessions: %q and %q", w.sessions(), flat)
	}
}

func TestASessionOfAnotherFolderIsForkedOnlyOnRequest(t *testing.T) {
	w := newWorld(t)
	w.run("--session-id", "far", "alpha")
	origin, file := w.dir, w.sessions()[0]
	w.dir = filepath.Dir(w.write(filepath.Join(w.home, "other", "note.txt"), "from here"))
	wantAll(t, w.fail("--session", "far", "beta"), "belongs to "+origin, "--fork")
	if result := w.try("y\n", "--session", "far", "beta"); result.code != 0 || len(w.sessions()) != 2 {
		t.Fatalf("got %+v and %q", result, w.sessions())
	}
	wantAll(t, w.sent(), "alpha", "beta", "other")
	w.run("--session", file, "@note.txt", "gamma")
	wantAll(t, w.sent(), "alpha", "from here", filepath.Base(origin))
	wantNone(t, w.read(file), "beta")
	if err := os.Remove(origin); err != nil {
		t.Fatal(err)
	}
	wantAll(t, w.fail("--session", file, "delta"), "is gone", "--fork")
}

func TestAFolderReachedThroughALinkHasTheSameSessions(t *testing.T) {
	w := newWorld(t)
	w.run("alpha")
	link := filepath.Join(w.home, "link")
	if err := os.Symlink(w.dir, link); err != nil {
		t.Skip(err)
	}
	w.dir, w.env = link, append(w.env, "PWD="+link)
	w.run("-c", "beta")
	wantAll(t, w.sent(), "alpha")
}

func TestACommandThatThrowsFailsTheRun(t *testing.T) {
	w := newWorld(t)
	w.extension("broken", `pi.registerCommand("break", { handler: () => { throw new Error("snapped"); } });`)
	wantAll(t, w.fail("/break", "never sent"), "snapped")
	if len(w.model.Requests()) > 0 {
		t.Error("the next message was sent")
	}
}

func TestAMistypedToolIsNamed(t *testing.T) {
	wantAll(t, newWorld(t).run("-t", "read,gerp,f*", "---").stderr, "no tool named gerp.")
}

func TestToolFlags(t *testing.T) {
	w := newWorld(t)
	for args, want := range map[string]string{
		"":                       "read bash edit write",
		"-t read,gr*":            "read grep",
		"-t +ls,-bash":           "read edit write ls",
		"-xt e*,write":           "read bash",
		"-nt":                    "",
		"--tools=":               "",
		"-t bash,ls -t read":     "read",
		"-nbt":                   "",
		"--no-tools --tools +ls": "ls",
	} {
		w.run(append(strings.Fields(args), "go")...)
		var request struct {
			Tools []struct{ Function struct{ Name string } }
		}
		if err := json.Unmarshal([]byte(w.sent()), &request); err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, tool := range request.Tools {
			names = append(names, tool.Function.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func TestHelpAndListsStoreNothing(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.run("--help").stdout, "--list-models [SEARCH]", "-nbt, --no-builtin-tools", "replay")
	listed := w.run("--list-models", "mock TW").stdout
	wantAll(t, listed, "mock", "two")
	wantNone(t, listed, "one")
	wantAll(t, w.run("--list-models", "mcktw").stdout, "two")
	wantAll(t, w.run("--list-models", "zzz").stderr, "no model matches")
	for _, c := range listedCommands() {
		wantAll(t, w.run(c.name, "--help").stdout, "tau "+c.name)
	}
	if len(w.sessions()) > 0 {
		t.Error("a session was stored")
	}
}
