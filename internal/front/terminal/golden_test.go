package terminal

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/dev/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

const document = "# Plan\n\nSome **bold** words, `code` and 你好 in a line that has to wrap.\n\n" +
	"1. first\n   - nested\n\n> quoted\n\n| File | Lines |\n|---|--:|\n| a.go | 12 |\n\n```go\nfunc main() {}\n```\n\nThe end."

func toolTurns(r *rig) {
	testenv.Need(r, "bash")
	r.height = 90
	r.model.Plan(
		aitest.Call("read", `{"path": "notes.txt", "offset": 2, "limit": 1}`),
		aitest.Call("read", `{"path": "notes.txt"}`),
		aitest.Call("bash", `{"command": "for i in 1 2 3 4 5 6 7; do echo $i; done"}`),
		aitest.Call("edit", `{"path": "notes.txt", "edits": [{"oldText": "the old line", "newText": "the new line, long enough to wrap"}]}`),
		aitest.Call("write", `{"path": "notes.txt", "content": "one\ntwo\n"}`),
		aitest.Call("write", `{"path": "new.go", "content": "package a\n"}`),
		aitest.Call("bash", `{"command": "printf '1%%\\r2%%\\n'; exit 3"}`),
		aitest.Say("All done."))
	r.start().turn("go", "All done.")
}

// branched makes a session whose tree forks after the first answer.
func branched(r *rig) *rig {
	r.settings(`"branchSummary": {"skipPrompt": true}`)
	r.model.Plan(aitest.Call("read", `{"path": "notes.txt"}`), aitest.Say("A1"), aitest.Say("A2"), aitest.Say("A3"))
	r.start().turn("first", "A1").turn("second", "A2")
	r.submit("/tree").see("Session tree").press(up, up, enter).see("Moved")
	return r.turn("other", "A3")
}

func asking(dialog harness.Dialog) func(*rig) {
	return func(r *rig) {
		r.extend(func(api *harness.API) {
			api.RegisterCommand(harness.Command{Name: "ask", Run: func(ctx context.Context, _ string) error {
				api.Session().Show(&harness.Status{Key: "s", Text: "a status"})
				api.Session().Show(&harness.Widget{Key: "w", Lines: []string{"a widget"}})
				api.Session().Ask(ctx, dialog)
				return nil
			}})
		})
		r.start().submit("/ask").see(dialog.Title)
	}
}

var scenes = map[string]func(r *rig){
	"start": func(r *rig) {
		r.write("AGENTS.md", "Be brief.")
		r.write("../.pi/agent/prompts/review.md", "Review it.")
		r.write(".git/HEAD", "ref: refs/heads/main\n")
		r.start().see("(main)")
	},
	"reply": func(r *rig) {
		r.height = 50
		r.model.Plan(aitest.Think("Let me see.", document))
		r.start().turn("Make a *plan*.", "The end.")
	},
	"tools": toolTurns,
	"tools_expanded": func(r *rig) {
		toolTurns(r)
		r.press(ctrl('o')).gone("earlier line")
	},
	"no_color": func(r *rig) {
		r.Setenv("NO_COLOR", "1")
		toolTurns(r)
		if colored := regexp.MustCompile(`\x1b\[[0-9;]*[349][0-8](;[0-9;]*)?m`).FindString(r.output()); colored != "" {
			r.Errorf("wrote the colour %q", colored)
		}
	},
	"shell": func(r *rig) {
		testenv.Need(r, "bash")
		r.start().submit("!echo hi; exit 2").see("exit code 2").submit("!!echo secret").see("hidden from").gone("Running")
	},
	"queue": func(r *rig) {
		r.model.Plan(aitest.Hang("Thinking it over"))
		r.start().submit("go").see("it over").submit("turn left").typing("then rest").press(altEnter).see("Follow-up")
	},
	"failures": func(r *rig) {
		r.model.Plan(aitest.Fail("401 bad key"), aitest.Hang("Half a"))
		r.start().turn("one", "/login").submit("two").see("Half a").press(escape).see("aborted").gone("Working")
		r.submit("/mdoel").see("Did you mean")
	},
	"compaction": func(r *rig) {
		r.settings(`"compaction": {"keepRecentTokens": 1}`)
		r.model.Plan(aitest.Say("A1"), aitest.Say("A2"))
		r.start().turn("first", "A1").turn("second", "A2").submit("/compact").see("[compaction]")
	},
	"completion":    func(r *rig) { r.start().typing("/se").see("session") },
	"model":         func(r *rig) { r.start().press(ctrl('l')).see("small") },
	"thinking":      func(r *rig) { r.start().submit("/thinking").see("minimal") },
	"scoped_models": func(r *rig) { r.start().submit("/scoped-models").see("small").press(down, enter).see("1 ticked") },
	"settings":      func(r *rig) { r.start().submit("/settings").see("Screen mode") },
	"tree": func(r *rig) {
		branched(r).submit("/tree").see("Session tree").press("L").typing("good").press(enter).see("[good]")
	},
	"fork": func(r *rig) { branched(r).submit("/fork").see("Fork") },
	"resume": func(r *rig) {
		r.start().turn("about walruses", "done").submit("/clone").see("Cloned").submit("/name copy").see("Session name")
		r.submit("/resume").see("└ copy")
	},
	"history": func(r *rig) { r.start().turn("one prompt", "done").press(ctrl('r')).see("Earlier prompts") },
	"login": func(r *rig) {
		r.write("../.pi/agent/models.json", "{}")
		r.start().see("Welcome").typing("local").gone("OpenAI")
	},
	"login_order": func(r *rig) { r.withoutKey().start().see("Welcome") },
	"login_key": func(r *rig) {
		r.withoutKey().start().see("Welcome").typing("own api").press(enter).see("API key for").typing("secret").see("••••••")
	},
	"login_code": deviceCode,
	"logout": func(r *rig) {
		r.write("../.pi/agent/auth.json", `{"mock": {"type": "api_key", "key": "k"}}`)
		r.start().submit("/logout").see("Log out")
	},
	"cache_miss": func(r *rig) {
		r.settings(`"notices": {"cacheMisses": true}`)
		for i, read := range []int{40_000, 41_000, 2000} {
			r.model.Plan(aitest.Reply{Content: ai.TextContents(fmt.Sprint("A", i)), Usage: ai.Usage{Input: 42_000 - read, CacheRead: read, Output: 10}})
		}
		r.start().turn("one", "A0").turn("two", "A1").turn("three", "A2").see("Cache miss")
		if r.width == 80 {
			r.see("CH4.8%")
		}
	},
	"retry": func(r *rig) {
		r.model.Plan(aitest.Fail("503 busy"))
		r.start().submit("go").see("Retrying")
	},
	"find": func(r *rig) {
		r.start().turn("a walrus", "done").press("\x1b[102;6u").typing("walrus").see("Find: walrus")
	},
	"mention": func(r *rig) {
		r.write("docs/notes on tusks.md", "")
		r.start().typing("@notes").see("tusks")
	},
	"themes": func(r *rig) { r.start().submit("/settings").see("Screen mode").press(enter).see("light/dark") },
	"branch_summary": func(r *rig) {
		r.model.Plan(aitest.Say("A1"), aitest.Say("A2"))
		r.start().turn("first", "A1").turn("second", "A2").submit("/tree").see("Session tree").press(up, up, enter).see("No summary")
	},
	"context_part": func(r *rig) {
		r.start().turn("a walrus", "done").submit("/context").see("next request").typing("walrus").press(enter).see("esc back")
	},
	"trust": func(r *rig) {
		r.write(".pi/extensions/gate.ts", "")
		r.write(".pi/settings.json", `{"packages": ["npm:helper"]}`)
		r.write(".pi/mcp.json", `{"mcpServers": {"db": {"command": "npx", "args": ["db-server"]}}}`)
		r.start().see("Trust this")
	},
	"context": func(r *rig) {
		r.start().turn("hi", "done").submit("/context").see("next request").typing("message ").gone("section")
	},
	"session": func(r *rig) {
		r.options.Ephemeral = true
		r.start().turn("hi", "done").submit("/session").see("Tool calls")
	},
	"hotkeys":     func(r *rig) { r.start().submit("/hotkeys").see("Take queued") },
	"ask_select":  asking(harness.Dialog{Kind: harness.DialogSelect, Title: "Which fruit?", Options: []string{"apple", "pear"}}),
	"ask_confirm": asking(harness.Dialog{Kind: harness.DialogConfirm, Title: "Sure?", Message: "It cannot be undone."}),
	"ask_long": func(r *rig) {
		asking(harness.Dialog{Kind: harness.DialogConfirm, Title: "Run this?", Message: strings.Repeat("a line\n", 60) + "the last"})(r)
		r.press("\x1b[6~", "\x1b[6~").see("the last")
	},
	"ask_input":  asking(harness.Dialog{Kind: harness.DialogInput, Title: "Your name", Placeholder: "Ann"}),
	"ask_editor": asking(harness.Dialog{Kind: harness.DialogEditor, Title: "The plan", Prefill: "one\ntwo"}),
	"extension_message": func(r *rig) {
		r.start()
		message := &ai.CustomMessage{CustomType: "note", Content: ai.TextContents("A **note**."), Display: true}
		if err := r.session.Send(r.Context(), message, harness.SendNow, ""); err != nil {
			r.Fatal(err)
		}
		r.see("A note.")
	},
}

// varying is what differs from run to run, and what stands for it.
var varying = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`── . Working[^\n]*`), "── Working ──"},
	{regexp.MustCompile(`── . Retrying[^\n]*`), "── Retrying ──"},
	{regexp.MustCompile(`[⠀-⣿]`), "*"},
	{regexp.MustCompile(`(Welcome to Tau) +1/\d+`), "$1"},
	{regexp.MustCompile(`\n.*took [\d.]+s`), ""},
	{regexp.MustCompile(`(?m)^( ID +)[-0-9a-f]+(\n +[-0-9a-f]+$)*`), "${1}(id)"},
	{regexp.MustCompile(`Tau \d+\.\d+\.\d+`), "Tau (version)"},
	{regexp.MustCompile(`\d\.\d%`), "#.#%"},
	{regexp.MustCompile(`about \S+(\s)tokens`), "about ###${1}tokens"},
	{regexp.MustCompile(`\n{5,}`), "\n\n(empty rows)\n\n"},
}

func (r *rig) snapshot() string {
	screen := r.screen()
	for _, v := range varying {
		screen = v.pattern.ReplaceAllString(screen, v.with)
	}
	return strings.TrimRight(screen, "\n") + "\n"
}

func TestGoldenScreens(t *testing.T) {
	for name, play := range scenes {
		for _, width := range []int{80, 32} {
			t.Run(fmt.Sprint(name, "_", width), func(t *testing.T) {
				r := newRig(t)
				r.width = width
				play(r)
				path := filepath.Join("testdata", fmt.Sprintf("%s.%d.golden", name, width))
				if *update {
					time.Sleep(300 * time.Millisecond) // there is nothing yet to tell when the screen is complete
					if err := os.WriteFile(path, []byte(r.snapshot()), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				want, err := os.ReadFile(path)
				if err != nil || !eventually(func() bool { return r.snapshot() == string(want) }) {
					t.Errorf("%s differs (%v); -update rewrites it. Got:\n%s\nWant:\n%s", path, err, r.snapshot(), want)
				}
			})
		}
	}
}
