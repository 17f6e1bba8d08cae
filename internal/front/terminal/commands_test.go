package terminal

import (
	"context"
	"errors"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/session"
)

// saved waits for a file in the configuration folder to hold a text, whatever its white space.
func (r *rig) saved(file, text string) *rig {
	r.Helper()
	return r.await(text+" in "+file, func() bool {
		return strings.Contains(strings.Join(strings.Fields(r.read("../.pi/agent/"+file)), ""), text)
	})
}

func TestChoosingModelsAndThinking(t *testing.T) {
	r := newRig(t).start()
	r.press(shiftTab).see("large · high").submit("/thinking low").see("large · low")
	r.press(ctrl('p')).see("(mock) small").submit("/model mock/large").see("large · low")
	r.press(ctrl('l')).see("Model").see("32k").typing("small").press(ctrl('s')).see("now the default").saved("settings.json", `"defaultModel":"small"`)
	r.submit("/scoped-models").see("to cycle").press(enter, down, enter, altUp, ctrl('s'))
	r.saved("settings.json", `"enabledModels":["mock/small","mock/large"]`)
	if r.turn("go", "done"); !strings.Contains(string(r.model.Requests()[0].Body), `"model":"small"`) {
		t.Errorf("the request was %s", r.model.Requests()[0].Body)
	}
}

func TestSettingsApplyAtOnce(t *testing.T) {
	r := newRig(t, aitest.Think("pondering", "answer")).start().turn("go", "pondering")
	r.submit("/settings").see("Screen mode").typing("hide").press(enter).gone("pondering").saved("settings.json", `"hideThinkingBlock":true`)
	r.press(ctrl('u')).typing("screen mode").press(enter).see("regular").press(escape).gone("Settings")
	if !strings.Contains(r.output(), "\x1b[?1049l") {
		t.Error("the screen is still in fullscreen mode")
	}
	r.press(ctrl('t')).see("pondering")
}

func TestThemesFollowTheirFileAndTheTerminal(t *testing.T) {
	dark, err := os.ReadFile("../../tui/theme/dark.json")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("COLORTERM", "truecolor")
	r := newRig(t)
	save := func(accent string) {
		r.write("../.pi/agent/themes/mine.json", strings.NewReplacer(`"name": "dark"`, `"name": "mine"`, `"accent": "teal"`, `"accent": "`+accent+`"`).Replace(string(dark)))
	}
	drawsIn := func(rgb string) { r.await(rgb, func() bool { return strings.Contains(r.output(), "38;2;"+rgb+"m") }) }
	save("#010203")
	r.write("../.pi/agent/settings.json", `{"theme": "light/mine"}`)
	r.start()
	drawsIn("1;2;3")
	save("#040506")
	drawsIn("4;5;6")
	save("nope")
	r.see(`has no "nope"`).send(term.Colors{Background: &color.RGBA{R: 255, G: 255, B: 255, A: 255}})
	drawsIn("11;116;112")
}

func TestFaultyFilesAreNamedOnScreen(t *testing.T) {
	r := newRig(t)
	r.write("../.pi/agent/keybindings.json", `{"app.model.select": "ctrl+e", "app.exit": 7}`)
	r.write("../.pi/agent/settings.json", `{"theme": "absent", "outputPad": "wide"}`)
	r.start().see("keybindings.json").see("outputPad").see(`no such theme: "absent"`).press(ctrl('e')).see("small")
}

func TestTree(t *testing.T) {
	r := branched(newRig(t)).expectPrompts("first|other")
	r.press(escape, escape).see("Session tree").typing("second").gone("user: other").press(enter)
	r.see("─ second ─").expectPrompts("first").press(ctrl('c'))
	r.submit("/tree").see("assistant: A2").press(down, ctrlLeft).gone("assistant: A2").see("+ user: second")
	r.press(ctrl('u')).see("user-only").gone("assistant:")
}

func TestLeavingABranchWithASummary(t *testing.T) {
	r := newRig(t, aitest.Say("A1"), aitest.Say("A2"), aitest.Say("what was tried")).start().turn("first", "A1").turn("second", "A2")
	r.submit("/tree").see("Session tree").press(up, up, enter).see("No summary").press(escape).see("Session tree").press(enter)
	r.see("No summary").press(down, enter).see("[branch]").press(ctrl('o')).see("what was tried").expectPrompts("first")
}

func TestForkNewAndResume(t *testing.T) {
	r := newRig(t, aitest.Say("A1"), aitest.Say("A2")).start().turn("first", "A1").turn("second", "A2")
	original := r.session.Store().Path()
	r.submit("/fork").see("Fork").press(enter).see("─ second ─").gone("A2").expectPrompts("first")
	fork := r.session.Store().Path()
	r.press(ctrl('c')).submit("/new").see("New session").gone("A1")

	r.submit("/resume").see("└ first").press(down, ctrl('d')).see("to the trash").press(enter).gone("└ first")
	r.press(ctrl('r')).see("Name the").typing("kept").press(enter).see("→ kept").press(enter).see("A2").see("· kept")
	if _, err := os.Stat(fork); err == nil || r.session.Store().Path() != original {
		t.Errorf("the fork is still there, or the session is %s", r.session.Store().Path())
	}
}

func TestExportAndImport(t *testing.T) {
	r := newRig(t, aitest.Say("tusks")).start().turn("walrus", "tusks")
	r.submit("/export 'a page.html'").see("a page.html").submit("/export out.jsonl").see("out.jsonl")
	exported := r.read("out.jsonl")
	r.submit("/new").gone("tusks").submit("/import out.jsonl").see("tusks").turn("more", "done").expectPrompts("walrus|more")
	if !strings.Contains(r.read("a page.html"), "tusks") || r.read("out.jsonl") != exported {
		t.Error("the page lacks the answer, or the imported file changed")
	}
	r.submit("/import notes.txt").see("Error").expectPrompts("walrus|more")
}

func TestASessionWhoseFolderIsGoneContinuesInACopy(t *testing.T) {
	r := newRig(t).start()
	lost, err := session.New(session.Options{CWD: filepath.Join(r.home, "gone"), Dir: filepath.Join(r.home, ".pi/agent/sessions/gone")})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := lost.AppendMessage(ai.NewUserMessage("lost prompt")); err != nil || lost.Close() != nil {
		t.Fatal(err)
	}
	r.submit("/resume").see("No sessions").press(tab).see("lost prompt").press(enter).see("is gone").press(enter).expectPrompts("lost prompt")
	if r.session.Dir() != r.dir || r.session.Store().Path() == lost.Path() {
		t.Errorf("continued %s in %s", r.session.Store().Path(), r.session.Dir())
	}
}

func TestTrust(t *testing.T) {
	r := newRig(t)
	r.write(".pi/prompts/local.md", "The project's own.")
	r.start().see("local.md").press(escape).gone("Trust this").submit("/local").see("no command /local").press(ctrl('c'))
	if r.read("../.pi/agent/trust.json") != "" {
		t.Error("closing the dialog saved a decision")
	}
	r.submit("/trust").see("Trust this").press(enter).see("is trusted").saved("trust.json", "true")
	r.submit("/local").expectPrompts("The project's own.")
}

func TestDroppingAMessageFromTheContext(t *testing.T) {
	r := newRig(t, aitest.Say("A1"), aitest.Say("A2")).start().turn("the walrus", "A1").turn("the seal", "A2")
	r.submit("/context").see("next request").press(ctrl('d')).see("only a stored message").typing("walrus").press(enter).see("esc back").press(escape)
	r.press(ctrl('d')).see("Drop this").press(enter).see("Dropped").see("next request").press(escape).expectPrompts("the seal").see("the walrus")
	r.submit("/undrop").see("Bring back which").press(enter).see("back in the context").expectPrompts("the walrus|the seal")
}

func TestSearchingSessionsReadsTheirWholeText(t *testing.T) {
	r := newRig(t, aitest.Say(strings.Repeat("padding ", 500)+"narwhal tusk"), aitest.Say("other answer")).start()
	r.turn("arctic", "narwhal").submit("/new").see("New session").turn("desert", "other answer").submit("/new").gone("desert")
	r.submit("/resume").see("desert")
	for _, query := range []string{"tusk NARWHAL", `"narwhal tusk"`, "re:narw.+sk", "arctc"} {
		r.press(ctrl('u')).see("desert").typing(query).gone("desert").see("→ arctic")
	}
}

func TestNamesAndKeysThatExtensionsShareWithTau(t *testing.T) {
	r := newRig(t)
	r.write("../.pi/agent/prompts/context.md", "My own context.")
	r.write("../.pi/agent/prompts/tree.md", "Never sent.")
	r.extend(func(api *harness.API) { api.RegisterShortcut(harness.Shortcut{Key: "ctrl+l"}) })
	r.start().see("/tree of").see("is hidden by app.model.select").submit("/context").expectPrompts("My own context.")
}

func TestWhatIsTypedAheadComesAfterTheCommand(t *testing.T) {
	r := newRig(t, aitest.Say("A1"), aitest.Say("A2"), aitest.Say("A3"))
	proceed := make(chan struct{})
	r.extend(func(api *harness.API) {
		harness.On(api, func(context.Context, *hook.BeforeSwitch) error { <-proceed; return nil })
	})
	r.start().turn("first", "A1").submit("/new").submit("second").typing("later").see("later")
	close(proceed)
	r.see("A2").expectPrompts("second").gone("Working").press(ctrl('c'))

	r.typing("/mod").see("Pick a model").typing("\rsmall\rthird\r").see("A3").expectPrompts("second|third")
	if last := r.model.Requests()[2].Body; !strings.Contains(string(last), `"model":"small"`) {
		t.Errorf("the request was %s", last)
	}
}

func TestChoosingTheLatestEntryInTheTreeChangesNothing(t *testing.T) {
	newRig(t).start().turn("first", "done").submit("/tree").see("Session tree").press(enter).see("already at this point").expectPrompts("first")
}

func TestACommandTypedWhileItsExtensionLoadsIsNotTakenForAnother(t *testing.T) {
	for name, play := range map[string]func(r *rig, load func()){
		"entered before": func(r *rig, load func()) { r.press(enter).gone("logout"); load() },
		"entered after":  func(r *rig, load func()) { load(); r.see("Sets off").press(enter) },
	} {
		t.Run(name, func(t *testing.T) {
			r, loaded := newRig(t), make(chan struct{})
			r.extend(func(api *harness.API) {
				<-loaded
				api.RegisterCommand(harness.Command{Name: "go", Description: "Sets off", Run: func(context.Context, string) error { return errors.New("went") }})
			})
			play(r.start().typing("/go").see("logout"), func() { close(loaded) })
			r.see("went")
		})
	}
}

func TestSkillsCanBeLeftOutOfTheMenu(t *testing.T) {
	r := newRig(t)
	r.settings(`"enableSkillCommands": false`)
	r.write("../.pi/agent/skills/ski/SKILL.md", "---\nname: ski\ndescription: Goes downhill.\n---\nBend the knees.")
	r.write("../.pi/agent/prompts/skip.md", "Skips it.")
	if r.start().typing("/ski").see("Skips it."); r.shows("downhill") {
		t.Errorf("the skill is listed:\n%s", r.screen())
	}
	r.press(ctrl('c')).turn("/skill:ski", "[skill] ski")
}

func TestTextAfterACommandThatTakesNoneIsNotLost(t *testing.T) {
	r := newRig(t).start().turn("first", "done")
	r.submit("/new tests, please").see("/new takes no arguments").see("─ /new tests, please ─").press(enter).expectPrompts("first|/new tests, please")
}
