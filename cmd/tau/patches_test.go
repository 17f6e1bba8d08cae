package main

import (
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

const patchHelper = `const after = (Class, line) => { const draw = Class.prototype.render;
	Class.prototype.render = function (width) { return [...draw.call(this, width), line(this)]; }; };
`

func TestPatchedClassesDrawTheirPartsOfTheScreen(t *testing.T) {
	replies := []aitest.Reply{aitest.Call("bash", map[string]string{"command": "echo from-the-$((1+1))-tool"}), aitest.Say("plain \x1b]0;title\x07words")}
	onBothRuntimes(t, replies, func(t *testing.T, w *world) {
		w.drawer(patchHelper + `after(T.Markdown, (self) => "document of " + self.text.length);
			after(A.ToolExecutionComponent, (self) => self.toolName + (self.isPartial ? " runs" : " is over"));
			after(A.FooterComponent, (self) => "footer of " + self.session.state.model.provider.length);
			command("late", () => { after(A.BashExecutionComponent, (self) => "ran " + self.getCommand()); after(A.CustomEditor, (self) => "typed " + self.getText().length); });`)
		p := w.openPane()
		p.tmux("resize-window", "-x", "80", "-y", "50")
		p.enter("$TAU").see("drawer ready").see("footer of ")
		p.enter("go").see("document of 2").see("from-the-2-tool").see("bash is over").see("plain words").see("document of 11")
		p.enter("/late").see("typed 0").enter("!true").see("ran true")
		p.enter("/new").see("New session").see("typed 0").press("-l", "abc").see("typed 3").see("footer of ")
		wantNone(t, p.tmux("capture-pane", "-p"), "no effect")
	})
}

func TestAPatchThatCannotWorkIsReportedOnce(t *testing.T) {
	w := newWorld(t, aitest.Say("still readable"))
	w.drawer(`A.InteractiveMode.prototype.showStatus = () => {};
		T.Markdown.prototype.renderTable = () => [];
		T.Markdown.prototype.isMarked = true;
		A.AssistantMessageComponent.prototype.render = () => { throw new Error("bad patch"); };`)
	p := w.openPane()
	p.tmux("resize-window", "-x", "200", "-y", "50")
	p.enter("$TAU").see("drawer.ts patches InteractiveMode, Markdown.renderTable, which")
	p.enter("go").see("bad patch").see("still readable")
	if screen := p.tmux("capture-pane", "-p"); strings.Count(screen, " patches ") != 1 || strings.Count(screen, "bad patch") != 1 {
		t.Errorf("want one warning and one fault:\n%s", screen)
	}
}

func TestAPatchOfARareStepIsReportedWhenTheStepIsTaken(t *testing.T) {
	w := newWorld(t, aitest.Say("first answer"), aitest.Say("second answer"), aitest.Say("a summary"), aitest.Say("a summary"))
	w.settings(`"compaction": {"keepRecentTokens": 1}`)
	w.drawer(`A.AgentSession.prototype.compact = async () => {};`)
	p := w.openPane()
	p.tmux("resize-window", "-x", "200", "-y", "50")
	p.enter("$TAU").see("drawer ready").enter("one").see("first answer").enter("two").see("second answer")
	wantNone(t, p.tmux("capture-pane", "-p"), "no effect")
	p.enter("/compact").see("drawer.ts patches AgentSession.compact, which")
}
