package outline

import (
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

// The custom entries in which a session records what its messages do not show.
// Each is written only if there is something out of the ordinary to tell.
const (
	// ShapeEntry holds a [Shape], and comes right before the reply to that request.
	ShapeEntry = "tau.request"
	// GateEntry holds a [Gate].
	GateEntry = "tau.gate"
	// InputEntry holds an [Input], and comes right before the message that it became.
	InputEntry = "tau.input"
)

// Gate is what extensions decided about a tool call, unless they let it pass unasked and unchanged.
type Gate struct {
	ToolCallID string `json:"toolCallId"`
	Blocked    bool   `json:"blocked,omitzero"`
	// Aborted says that the user stopped the run before the gate had decided.
	Aborted bool `json:"aborted,omitzero"`
	// Rewritten is the hash of the arguments, if they were changed.
	Rewritten string `json:"rewritten,omitempty"`
	// Answers are the user's, to the questions that were asked meanwhile.
	Answers []Answer `json:"answers,omitempty"`
}

// Answer is what the user chose in a dialog. Typed text is not kept: it may be a secret.
type Answer struct {
	Choice string `json:"choice,omitempty"`
	OK     bool   `json:"ok"`
}

// Input is how a message came to be, unless the user typed it as it is and it started a run as it is.
type Input struct {
	// Text is the /template or /skill:name that it was expanded from.
	Text string `json:"text,omitempty"`
	// Joined marks a user's message that joined a run, and Opens an extension's that started one.
	Joined bool `json:"joined,omitzero"`
	Opens  bool `json:"opens,omitzero"`
	// Added are the hashes of the messages that extensions added to the run that it started.
	Added []string `json:"added,omitempty"`
	// Commands names the extensions' commands that ran since the message before. Their arguments may be secret.
	Commands []string `json:"commands,omitempty"`
}

// Entry returns a record as session data.
func Entry(customType string, record any) session.Data {
	return &session.Custom{CustomType: customType, Data: jsonx.Must(record)}
}

// Read decodes entry into record, and reports whether it is a record of that type.
func Read(entry *session.Entry, customType string, record any) bool {
	if entry == nil || entry.Type() != session.TypeCustom {
		return false
	}
	data, err := entry.Data()
	custom, ok := data.(*session.Custom)
	return err == nil && ok && custom.CustomType == customType && jsonx.Unmarshal(custom.Data, record) == nil
}

// Rewritten returns the value for [Gate.Rewritten].
func Rewritten(before, after []byte) string {
	if string(before) == string(after) || Canonical(before) == Canonical(after) {
		return ""
	}
	return Hash(Canonical(after))
}
