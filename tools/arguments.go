package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tau/tau/internal/argjson"
	"github.com/tau/tau/internal/jsonx"
)

// object is a JSON object that is being mended.
type object map[string]any

// mendArguments returns a PrepareArguments that accepts the names and shapes
// that models learned from other agents' tools. What it cannot make sense of
// it leaves for validation to report.
func mendArguments(tool string) func(context.Context, json.RawMessage) (json.RawMessage, error) {
	return func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		var args object
		if jsonx.UnmarshalVerbatim(arguments, &args) == nil && args.mend(tool) {
			return jsonx.Marshal(args)
		}
		return arguments, nil
	}
}

func (o object) mend(tool string) (changed bool) {
	if tool == "bash" {
		return o.rename("command", "cmd")
	}
	changed = o.rename("path", "file_path", "filePath", "filename", "file")
	switch tool {
	case "write":
		return o.rename("content", "contents", "file_text") || changed
	case "edit":
		return o.mendEdits() || changed
	}
	return changed
}

// rename moves the first of the aliases that is present to name, unless that is present.
func (o object) rename(name string, aliases ...string) (changed bool) {
	i := slices.IndexFunc(aliases, func(alias string) bool { return o[alias] != nil })
	if o[name] != nil || i < 0 {
		return false
	}
	o[name] = o[aliases[i]]
	delete(o, aliases[i])
	return true
}

func (o object) renameTexts() (changed bool) {
	changed = o.rename("oldText", "old_text", "old_string", "oldString", "old_str")
	return o.rename("newText", "new_text", "new_string", "newString", "new_str") || changed
}

// mendEdits accepts a list that was encoded as a string, one edit without a
// list around it, and one edit at the top level.
func (o object) mendEdits() (changed bool) {
	value := o["edits"]
	if text, ok := value.(string); ok {
		var inner object
		data, problem := argjson.Parse(`{"edits":` + text + `}`)
		if problem != "" || jsonx.UnmarshalVerbatim(data, &inner) != nil {
			return false
		}
		value, changed = inner["edits"], true
	}
	edits, _ := value.([]any)
	if single, ok := value.(map[string]any); ok {
		edits, changed = []any{single}, true
	}
	if o.renameTexts(); o["oldText"] != nil && o["newText"] != nil {
		// Beside a list, a model may fill these in blank or repeat an edit.
		top := map[string]any{"oldText": o["oldText"], "newText": o["newText"]}
		blank := len(edits) > 0 && top["oldText"] == "" && top["newText"] == ""
		if !blank && !slices.ContainsFunc(edits, func(edit any) bool { return reflect.DeepEqual(edit, top) }) {
			edits = append(edits, top)
		}
		changed = true
		delete(o, "oldText")
		delete(o, "newText")
	}
	for _, edit := range edits {
		if fields, ok := edit.(map[string]any); ok && object(fields).renameTexts() {
			changed = true
		}
	}
	if changed {
		o["edits"] = edits
	}
	return changed
}
