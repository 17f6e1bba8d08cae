package harness

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/internal/conversation/backstage"
)

// Frontend is how a session reaches its user. The zero value has no user:
// dialogs are dismissed and an undecided project is not trusted.
type Frontend struct {
	// Mode is what extensions see as their mode: "tui", "rpc", "json" or "print", the default.
	Mode string
	// Ask shows a dialog until the user answers or ctx ends. It reports false
	// for a dismissed dialog and for "no". Calls may overlap.
	Ask func(ctx context.Context, dialog Dialog) (answer string, ok bool)
	// AskTrust asks whether to load the listed files of the project in dir.
	// It saves the answer itself if the user wants it remembered.
	AskTrust func(ctx context.Context, dir string, files []string) bool
	// Shutdown is an extension's request to exit once the session is idle. It must not block.
	Shutdown func()
}

// user is what a session knows of the program that drives it.
type user struct {
	purpose       backstage.Purpose // set before the start, and never changed after it
	startExpected atomic.Bool
	frontend      atomic.Pointer[Frontend] // nil until the start
	atGates       sync.Map                 // the ids of the calls that extensions are checking
}

// gatedCall returns the id of the call that extensions are checking. A model's calls are checked one
// by one, but those that running tools make can overlap, and then it cannot tell and returns "".
func (u *user) gatedCall() (id string) {
	for key := range u.atGates.Range {
		if id != "" {
			return ""
		}
		id, _ = key.(string)
	}
	return id
}

// DialogKind is the form of a dialog's answer.
type DialogKind string

// The kinds of dialog.
const (
	DialogSelect  DialogKind = "select"  // one of Options
	DialogConfirm DialogKind = "confirm" // yes or no
	DialogInput   DialogKind = "input"   // a line
	DialogEditor  DialogKind = "editor"  // several lines
)

// Dialog is a question for the user.
type Dialog struct {
	Kind        DialogKind
	Title       string
	Message     string   // for DialogConfirm
	Options     []string // for DialogSelect
	Placeholder string   // for DialogInput
	Prefill     string   // for DialogEditor
	// Timeout, if not zero, dismisses the dialog. The session enforces it.
	Timeout time.Duration
	// ToolCallID names the call that waits for the answer, if a handler of tool_call asks. The session sets it.
	ToolCallID string
}

// Frontend returns what was given to [Session.Start].
func (s *Session) Frontend() Frontend {
	frontend := *cmp.Or(s.user.frontend.Load(), &Frontend{})
	frontend.Mode = cmp.Or(frontend.Mode, "print")
	return frontend
}

// Ask puts a question to the user. It reports false if there is no user, the
// dialog was dismissed, or the answer to a confirmation is no.
func (s *Session) Ask(ctx context.Context, dialog Dialog) (answer string, ok bool) {
	ask := s.Frontend().Ask
	if ask == nil || ctx.Err() != nil {
		return "", false
	}
	if dialog.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, dialog.Timeout)
		defer cancel()
	}
	dialog.ToolCallID = s.user.gatedCall()
	answer, ok = ask(ctx, dialog)
	s.recorder.answered(dialog, answer, ok)
	return answer, ok
}

// A Display is an event that an extension sends to the user with [Session.Show]:
// a [*Notice], [*Status], [*Widget], [*Title] or [*EditorText]. Its type and
// members are the method and members of Pi's extension_ui_request.
type Display interface {
	Event
	isDisplay()
}

// Show sends a display to the subscribers.
func (s *Session) Show(display Display) { s.bus.publish(display) }

// Notice is a message for the user.
type Notice struct {
	Message string `json:"message"`
	Level   string `json:"notifyType,omitempty"` // "info", the default, "warning" or "error"
}

// Status sets a line of the footer, or removes it if Text is empty.
type Status struct {
	Key  string `json:"statusKey"`
	Text string `json:"statusText,omitempty"`
}

// Widget sets lines next to the editor, or removes them if Lines is nil.
type Widget struct {
	Key       string   `json:"widgetKey"`
	Lines     []string `json:"widgetLines,omitzero"`
	Placement string   `json:"widgetPlacement,omitempty"` // "aboveEditor", the default, or "belowEditor"
}

// Title sets the window's title.
type Title struct {
	Title string `json:"title"`
}

// EditorText replaces what is in the user's editor.
type EditorText struct {
	Text string `json:"text"`
}

func (*Notice) isDisplay()     {}
func (*Status) isDisplay()     {}
func (*Widget) isDisplay()     {}
func (*Title) isDisplay()      {}
func (*EditorText) isDisplay() {}
