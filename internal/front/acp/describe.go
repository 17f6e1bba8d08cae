package acp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/toolkit/textdiff"
	"github.com/tau/tau/tools"
)

// arguments are those of the built-in tools that an editor shows.
type arguments struct {
	Path, Command, Pattern, Content string
	Offset                          float64
	Edits                           []struct{ OldText, NewText string }
}

// describe says what a call is about to do.
func (t *thread) describe(tool string, raw json.RawMessage) *sdk.SessionUpdateToolCall {
	var args arguments
	_ = json.Unmarshal(raw, &args) // The call has not been validated yet, and shows with what can be read.
	call := &sdk.SessionUpdateToolCall{Name: &tool, Title: tool, Kind: sdk.ToolKindOther, RawInput: wellFormed(raw)}
	path, _ := t.folder.forEditor(tools.ResolvePath(t.session.Dir(), args.Path))
	here := []sdk.ToolCallLocation{{Path: path}}
	switch tool {
	case "bash":
		call.Kind, call.Title = sdk.ToolKindExecute, cmp.Or(args.Command, tool)
		if title(args.Command) != args.Command { // The user may have to judge all of it.
			call.Content = shown(ai.TextContents(args.Command))
		}
	case "read":
		call.Kind, call.Title, call.Locations = sdk.ToolKindRead, "Read "+args.Path, here
		if args.Offset >= 1 && args.Offset < 1<<31 {
			here[0].Line = new(int64(args.Offset))
		}
	case "edit":
		call.Kind, call.Title, call.Locations = sdk.ToolKindEdit, "Edit "+args.Path, here
		for _, edit := range args.Edits {
			call.Content = append(call.Content, sdk.ToolDiffContent(path, edit.NewText, edit.OldText))
		}
	case "write":
		call.Kind, call.Title, call.Locations = sdk.ToolKindEdit, "Write "+args.Path, here
		call.Content = []sdk.ToolCallContent{sdk.ToolDiffContent(path, args.Content)}
	case "grep", "find":
		call.Kind, call.Title = sdk.ToolKindSearch, tool+" "+args.Pattern+" in "+cmp.Or(args.Path, ".")
	case "ls":
		call.Kind, call.Title = sdk.ToolKindSearch, "List "+cmp.Or(args.Path, ".")
	}
	call.Title = title(call.Title)
	return call
}

// wellFormed returns JSON without the lone surrogates that models write, or nil if it is no JSON.
// A strict parser in an editor would refuse the whole message for one.
func wellFormed(raw json.RawMessage) json.RawMessage {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return nil
	}
	encoded, _ := json.Marshal(value) // It came from JSON.
	return encoded
}

func shellCall(script string) *sdk.SessionUpdateToolCall {
	return &sdk.SessionUpdateToolCall{Kind: sdk.ToolKindExecute, Title: title(script)}
}

// changesIn returns a diff for each hunk of the patch in a result's details, and the first line that changed.
//
// Hunks serve better than whole files. They are small, have credentials masked,
// are right wherever the tools ran, and are still there when a session is loaded.
func changesIn(details json.RawMessage, path string) (diffs []sdk.ToolCallContent, line *int64) {
	var change textdiff.Change
	if jsonx.Unmarshal(details, &change) != nil {
		return nil, nil
	}
	if change.FirstChangedLine > 0 {
		line = new(int64(change.FirstChangedLine))
	}
	for _, hunk := range regexp.MustCompile(`(?m)^@@ .*\n`).Split(change.Patch, -1)[1:] {
		diffs = append(diffs, sdk.ToolDiffContent(path, side(hunk, '+'), side(hunk, '-')))
	}
	return diffs, line
}

// side returns the text that a hunk has before the change, for the sign '-', or after it, for '+'.
func side(hunk string, sign byte) string {
	var text []byte
	taken := false
	for line := range strings.Lines(hunk) {
		if line[0] == '\\' && taken { // The line before has no end in the file.
			text = text[:len(text)-1]
		}
		if taken = line[0] == ' ' || line[0] == sign; taken {
			text = append(text, line[1:]...)
		}
	}
	return string(text)
}
