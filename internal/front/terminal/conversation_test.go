package terminal

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/front/terminal/toolview"
	"github.com/tau/tau/internal/front/terminal/transcript"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/session"
)

func TestSteeringComesBeforeAnEarlierFollowUp(t *testing.T) {
	release := make(chan struct{})
	r := newRig(t, aitest.Reply{Content: ai.TextContents("hm"), Wait: release}).start()
	r.submit("go").see("hm").typing("later").press(altEnter).submit("now").see("Steering: now")
	close(release)
	r.expectPrompts("go|now|later").gone("Follow-up")
}

func TestQueuedTextIsGivenBack(t *testing.T) {
	for _, key := range []string{escape, altUp} {
		r := newRig(t, aitest.Hang("hm")).start()
		r.submit("go").see("hm").submit("one").typing("two").press(altEnter).see("Follow-up: two").typing("draft")
		r.press(key).gone("Steering").see("one two draft").expectPrompts("go")
		if key == escape {
			r.see("aborted").press(enter).expectPrompts("go|one\n\ntwo\n\ndraft")
		} else if !r.session.Running() {
			t.Error("taking messages back stopped the run")
		}
	}
}

func TestEscapeEndsTheWaitForARetry(t *testing.T) {
	r := newRig(t, aitest.Fail("503 busy")).start()
	r.submit("go").see("Retrying (1 of 3) in").press(escape).gone("Retrying").turn("again", "done")
}

func TestAMessageWaitsForACompaction(t *testing.T) {
	release := make(chan struct{})
	r := newRig(t, aitest.Say("A1"), aitest.Say("A2"), aitest.Reply{Content: ai.TextContents("gist"), Wait: release})
	r.settings(`"compaction": {"keepRecentTokens": 1}`)
	r.start().turn("first", "A1").turn("second", "A2").submit("/compact").see("Compacting").submit("regret").see("Follow-up: regret")
	r.press(altUp).see("─ regret ─").press(ctrl('c')).submit("third").submit("fourth").see("Follow-up: third Follow-up: fourth")
	close(release)
	r.see("[compaction]").await("the prompt", func() bool { return strings.HasSuffix(r.prompts(), "third|fourth") })
}

func TestCompactingDuringARunLetsItFinish(t *testing.T) {
	release := make(chan struct{})
	r := newRig(t, aitest.Say("A1"), aitest.Reply{Content: ai.TextContents("A2"), Wait: release}, aitest.Say("gist"), aitest.Say("gist"))
	r.settings(`"compaction": {"keepRecentTokens": 1}`)
	r.start().turn("first", "A1").submit("second").see("A2").submit("/compact").see("when this turn is over")
	close(release)
	if r.see("[compaction]").gone("Working"); r.shows("aborted") {
		t.Errorf("the run was aborted:\n%s", r.screen())
	}
}

func TestAnUnknownCommandIsSentOnlyOnTheSecondEnter(t *testing.T) {
	r := newRig(t).start()
	r.submit("/mdoel x").see("Did you mean /model?").expectPrompts("").press(enter).expectPrompts("/mdoel x").see("done")
	r.submit("/etc/hosts is odd").expectPrompts("/mdoel x|/etc/hosts is odd")
}

func TestAPromptThatCannotBeSentReturnsToTheEditor(t *testing.T) {
	r := newRig(t)
	r.write("../.pi/agent/models.json", "{}")
	r.start().see("Welcome").press(escape).submit("keep me").see("no model is available").see("─ keep me ─")
}

func TestShellCommands(t *testing.T) {
	testenv.Need(t, "bash")
	r := newRig(t).start()
	r.submit("!echo seen-$((1 + 1))").see("seen-2").gone("Running").submit("!!echo hidden-$((1 + 1))").see("hidden-2").gone("Running")
	r.submit("!echo started-$((1 + 1)); sleep 600").see("started-2").press(escape).see("cancelled").turn("go", "done")
	if body := string(r.model.Requests()[0].Body); !strings.Contains(body, "seen-2") || strings.Contains(body, "hidden-2") {
		t.Errorf("the model got %s", body)
	}
}

func TestOthersEscapeSequencesNeverReachTheTerminal(t *testing.T) {
	testenv.Need(t, "bash")
	const attack = "\x1b]2;pwned\a\x1b[3J\u009b3J"
	r := newRig(t,
		aitest.Call("bash", map[string]string{"command": "cat evil.txt #" + attack}),
		aitest.Call("write", map[string]string{"path": "evil.txt", "content": "x" + attack}),
		aitest.Call("read", map[string]string{"path": "a" + attack}),
		aitest.Call("tool"+attack, map[string]string{"a": attack}),
		aitest.Think(attack+"hm", attack+"the end"), aitest.Fail("400 "+attack+"refused"))
	r.height = 100
	r.write("evil.txt", attack)
	r.write(".git/HEAD", "ref: refs/heads/a"+attack)
	r.start().turn("go", "the end").turn("again", "refused")
	r.session.SetName(t.Context(), "name"+attack)
	r.session.Show(&harness.Status{Key: "k", Text: attack + "status"})
	r.session.Show(&harness.Notice{Message: attack + "notice"})
	r.see("notice").press(ctrl('o')).submit("/tree").see("Session tree").press(escape).submit("/resume").see("msg")
	for _, sequence := range []string{"\x1b]2;", "\x1b[3J", "\u009b"} {
		if strings.Contains(r.output(), sequence) {
			t.Errorf("%q was written", sequence)
		}
	}
}

func TestPromptsLastAcrossRestarts(t *testing.T) {
	r := newRig(t, aitest.Say("A1"), aitest.Say("A2")).start()
	r.turn("about walruses", "A1").turn("about seals", "A2")
	r.await("the history", func() bool { return strings.Contains(r.read("../.pi/agent/tau-history.jsonl"), "seals") }).quit()
	r.start().press(ctrl('r')).see("about seals").typing("walr").gone("about seals").press(enter).see("─ about walruses ─")
	r.press(ctrl('c'), up).see("─ about seals ─")
}

func TestASessionThatIsNotSavedLeavesNoHistory(t *testing.T) {
	r := newRig(t)
	r.options.Ephemeral = true
	if r.start().turn("private", "done").quit(); r.read("../.pi/agent/tau-history.jsonl") != "" {
		t.Error("the prompt was saved")
	}
}

func TestTheExternalEditor(t *testing.T) {
	testenv.Need(t, "sh")
	t.Setenv("EDITOR", `printf ' more\r\n' >>`)
	r := newRig(t).start()
	r.typing("draft").press(ctrl('g')).see("draft more").press(enter).expectPrompts("draft more")
}

func TestQuitting(t *testing.T) {
	for _, keys := range [][]string{{ctrl('d')}, {"x", ctrl('c'), ctrl('c')}, {"x", ctrl('a'), ctrl('d'), ctrl('d')}} {
		r := newRig(t).start().press(keys...)
		<-r.exited
		if r.terminal.emulator.IsAltScreen() {
			t.Errorf("%q left the alternate screen on", keys)
		}
	}
}

// longHistory gives the rig a session in which each reply calls a tool.
func longHistory(r *rig, turns int) {
	store, err := session.New(session.Options{CWD: r.dir})
	if err != nil {
		r.Fatal(err)
	}
	for i := range turns {
		call := ai.ToolCall{ID: fmt.Sprint("c", i), Name: "probe"}
		for _, message := range []ai.Message{
			ai.NewUserMessage(fmt.Sprint("question ", i)),
			&ai.AssistantMessage{Content: ai.Contents{ai.Text{Text: document}, call}, StopReason: ai.StopToolUse},
			&ai.ToolResultMessage{ToolCallID: call.ID, ToolName: call.Name, Content: ai.TextContents(fmt.Sprint("result ", i))},
		} {
			if _, err := store.AppendMessage(message); err != nil {
				r.Fatal(err)
			}
		}
	}
	r.options.Store = store
	r.settings(`"fullscreenExitOutput": "resume-hint"`)
}

func TestOnlyWhatIsInSightIsBuilt(t *testing.T) {
	r := newRig(t)
	longHistory(r, 500)
	var built atomic.Int32
	r.onSurface(func(s *Surface) {
		s.SetRenderers(transcript.Renderers{Tool: func(string) *transcript.ToolRenderer {
			built.Add(1)
			head := tui.NewText("", 0, 0)
			return &transcript.ToolRenderer{Head: head, Update: func(call toolview.Call) { head.SetText("own view of " + call.ID) }}
		}})
	})
	r.start().see("own view of c499 result 499").press(pageUp, pageUp).gone("result 499").turn("go", "done")
	if n := built.Load(); n > 10 {
		t.Errorf("%d of 500 calls were built", n)
	}
}

func BenchmarkStreamingBelowALongHistory(b *testing.B) {
	for _, turns := range []int{10, 1000} {
		b.Run(fmt.Sprint(turns, "_turns"), func(b *testing.B) {
			r := newRig(b)
			longHistory(r, turns)
			var surface atomic.Pointer[Surface]
			r.onSurface(surface.Store)
			r.start().await("the start", func() bool { return surface.Load() != nil })
			s, reply, drawn := surface.Load(), "", make(chan struct{})
			for i := 0; b.Loop(); i++ {
				if i%len(document) == 0 {
					reply = ""
				}
				reply += document[i%len(document):][:1]
				update := &agent.MessageUpdate{Event: ai.Event{Message: &ai.AssistantMessage{Content: ai.TextContents(reply), StopReason: ai.StopPending}}}
				s.Screen().Post(func() {
					s.ui.transcript.Apply(update)
					s.Screen().RedrawNow()
					s.Screen().Post(func() { drawn <- struct{}{} })
				})
				<-drawn
			}
		})
	}
}

// onSurface runs use on the screen's goroutine each time that extensions load.
func (r *rig) onSurface(use func(*Surface)) {
	var surface *Surface
	r.withSurface = func(s *Surface) { surface = s }
	r.extend(func(*harness.API) { surface.Screen().Post(func() { use(surface) }) })
}

func TestExtensionsFillPlacesUntilAReload(t *testing.T) {
	r, first := newRig(t), true
	r.onSurface(func(s *Surface) {
		if first {
			s.SetHeader(tui.NewText("own header", 0, 0))
			s.SetFooter(tui.NewText("own footer", 0, 0))
			s.SetWidget("w", tui.NewText("own widget", 0, 0), true)
		}
		first = false
	})
	r.start().see("own header").see("own widget own footer")
	r.submit("/reload").see("Reloaded").gone("own").see("large")
}

func TestShortcutsAndDialogsOfExtensions(t *testing.T) {
	r := newRig(t)
	r.extend(func(api *harness.API) {
		s := api.Session()
		api.RegisterShortcut(harness.Shortcut{Key: "alt+j", Run: func(ctx context.Context) error {
			fruit, _ := s.Ask(ctx, harness.Dialog{Kind: harness.DialogSelect, Title: "Which?", Options: []string{"apple", "pear"}})
			_, sure := s.Ask(ctx, harness.Dialog{Kind: harness.DialogConfirm, Title: "Sure?"})
			_, answered := s.Ask(ctx, harness.Dialog{Kind: harness.DialogInput, Title: "Quick", Timeout: 1})
			s.Show(&harness.Notice{Message: fmt.Sprint(fruit, " ", sure, " ", answered)})
			return nil
		}})
		s.Show(&harness.Notice{Message: "loaded"})
	})
	r.start().see("loaded").typing("draft").press("\x1bj").see("Which?").press(down, enter).see("Sure?").press(down, enter)
	r.see("pear false false").see("─ draft ─")
}

func TestEscapeStopsACommandThatHangs(t *testing.T) {
	r := newRig(t)
	r.extend(func(api *harness.API) {
		api.RegisterCommand(harness.Command{Name: "hang", Run: func(ctx context.Context, _ string) error {
			api.Session().Show(&harness.Notice{Message: "hanging"})
			<-ctx.Done()
			api.Session().Show(&harness.Notice{Message: "released"})
			return nil
		}})
	})
	r.start().submit("/hang").see("hanging").press(escape).see("released")
}

func TestExtensionsTransformMarkdownLater(t *testing.T) {
	r := newRig(t, aitest.Think("hm", "answer"))
	r.onSurface(func(s *Surface) {
		s.SetRenderers(transcript.Renderers{Markdown: func(kind string, changed func()) transcript.Transform {
			ready := false
			s.Screen().Post(func() { ready = true; changed() })
			return func(source string, streaming bool, _ int) string {
				if ready && !streaming {
					return "**" + kind + "**: " + source
				}
				return source
			}
		}})
	})
	r.start().submit("go").see("user: go assistant-thinking: hm assistant: answer")
}
