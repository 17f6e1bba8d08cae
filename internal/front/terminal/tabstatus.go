package terminal

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/tui/term"
)

// tabStatus tells what Tau is doing to a user who is looking elsewhere: in the
// terminal's tab, with its bell, and in the list of live sessions.
type tabStatus struct {
	*common
	terminal Terminal
	process  *sessionproc.Self
	// state is that of the run, in the words of [term.Status].
	state string
	// questions are the dialogs that wait for the user.
	questions []*term.Status
	// custom is the title that an extension has set, if any.
	custom *string
}

// SetTitle shows an extension's title until the extensions load again.
func (p *tabStatus) SetTitle(title string) {
	p.custom = &title
	p.showTitle()
}

func (p *tabStatus) showTitle() {
	if p.custom != nil {
		p.terminal.SetTitle(*p.custom)
		return
	}
	words := map[string]string{"working": "working", "blocked": "waiting", "done": "done", "error": "failed"}
	title := "τ " + p.subject()
	if word := words[p.current().State]; word != "" && p.look.Settings.Tau.Attention {
		title += " · " + word
	}
	p.terminal.SetTitle(title)
}

// subject tells this session from others.
func (p *tabStatus) subject() string {
	if name := p.session.Store().Name(); name != "" {
		return name + " · " + filepath.Base(p.look.Dir)
	}
	return filepath.Base(p.look.Dir)
}

// showAgain is for a terminal that has just attached.
func (p *tabStatus) showAgain() { p.set(p.state) }

func (p *tabStatus) set(state string) {
	p.state = state
	p.terminal.SetProgress(state == "working" && p.look.Settings.Terminal.ShowTerminalProgress)
	p.tell()
}

// endRun calls the user, unless it was they who stopped the run.
func (p *tabStatus) endRun(state string) {
	switch p.set(state); state {
	case "done":
		p.call("the run is done")
	case "error":
		p.call("the run failed")
	}
}

// block says that a question is open, until unblock is called. Questions may close in any order.
// One without a kind is only a guess. It shows in the list of live sessions, and the terminal hears nothing.
func (p *tabStatus) block(kind, message string) (unblock func()) {
	question := &term.Status{State: "blocked", Kind: kind}
	question.Message, _, _ = strings.Cut(message, "\n")
	p.questions = append(p.questions, question)
	if p.tell(); kind != "" {
		p.call(cmp.Or(question.Message, "a question is waiting"))
	}
	return func() {
		p.questions = slices.DeleteFunc(p.questions, func(other *term.Status) bool { return other == question })
		p.tell()
	}
}

func (p *tabStatus) call(message string) {
	if p.look.Settings.Tau.Attention && !p.screen.HasFocus() {
		p.terminal.Notify(p.subject() + ": " + message)
	}
}

func (p *tabStatus) current() term.Status {
	for _, question := range slices.Backward(p.questions) {
		if question.Kind != "" {
			return *question
		}
	}
	return term.Status{State: cmp.Or(p.state, "idle")}
}

func (p *tabStatus) tell() {
	p.terminal.SetStatus(p.current())
	p.showTitle()
	var question string
	if len(p.questions) > 0 {
		question = cmp.Or(p.questions[len(p.questions)-1].Message, "a question")
	}
	if p.process != nil {
		p.process.SetQuestion(question)
	}
}
