package term

import (
	"encoding/base64"
	"strings"
	"unicode"
)

// SetTitle names the window or tab.
func (t *Terminal) SetTitle(title string) { t.Write("\x1b]0;" + label(title) + "\a") }

// SetProgress shows or hides the tab's activity indicator (OSC 9;4), until Stop.
// It writes only changes, since some terminals take any OSC 9 for a notification.
func (t *Terminal) SetProgress(active bool) {
	switch {
	case active == t.progress:
	case active:
		t.Write("\x1b]9;4;3\a")
	default:
		t.Write("\x1b]9;4;0\a")
	}
	t.progress = active
}

// Status is what the program is doing, in the terms of OSC 7501.
type Status struct {
	// State is "idle", "working", "blocked", "done" or "error".
	State string
	// Kind is what a blocked program waits for: "permission", "question" or "auth".
	Kind    string
	Message string
}

// SetStatus reports the status to a terminal that has said it wants it.
func (t *Terminal) SetStatus(status Status) {
	t.status = status.sequence()
	if t.protocol != nil {
		t.protocol.setStatus(t.status)
	}
}

func (s Status) sequence() string {
	fields := "state=" + label(s.State) + ":app=tau"
	if s.State == "blocked" && s.Kind != "" {
		fields += ":kind=" + label(s.Kind)
	}
	if s.Message != "" {
		fields += ":msg=" + base64.StdEncoding.EncodeToString([]byte(label(s.Message)))
	}
	return "\x1b]7501;" + fields + "\x1b\\"
}

// label makes s short and free of what would end the sequence around it.
func label(s string) string {
	const maxBytes = 256
	s = strings.ToValidUTF8(s[:min(len(s), maxBytes)], "")
	return strings.Join(strings.FieldsFunc(s, unicode.IsControl), " ")
}
