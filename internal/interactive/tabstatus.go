package interactive

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/term"
)

// tabStatus tells the terminal what Tau is doing, for a user who is looking at another tab.
type tabStatus struct {
	*common
	terminal Terminal
	// state is that of the run, in the words of [term.Status].
	state string
	// questions are the dialogs that wait for the user.
	questions []term.Status
}

func (p *tabStatus) showTitle() {
	parts := []string{"τ", filepath.Base(p.look.Dir)}
	if name := p.session.Store().Name(); name != "" {
		parts = []string{"τ", name, "·", parts[1]}
	}
	p.terminal.SetTitle(strings.Join(parts, " "))
}

func (p *tabStatus) set(state string) {
	p.state = state
	p.terminal.SetProgress(state == "working" && p.look.Settings.Terminal.ShowTerminalProgress)
	p.tell()
}

func (p *tabStatus) block(d harness.Dialog) {
	question := term.Status{State: "blocked", Kind: "question"}
	if question.Message, _, _ = strings.Cut(d.Title, "\n"); d.Kind == harness.DialogConfirm {
		question.Kind = "permission"
	}
	p.questions = append(p.questions, question)
	p.tell()
}

func (p *tabStatus) unblock() {
	p.questions = p.questions[:len(p.questions)-1]
	p.tell()
}

func (p *tabStatus) tell() {
	if len(p.questions) > 0 {
		p.terminal.SetStatus(p.questions[len(p.questions)-1])
	} else {
		p.terminal.SetStatus(term.Status{State: cmp.Or(p.state, "idle")})
	}
}
