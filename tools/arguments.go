package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/toolkit/argjson"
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
		changed = o.rename("command", "cmd")
		return o.mendFolder() || changed
	}
	changed = o.rename("path", "file_path", "filePath", "filename", "file")
	switch tool {
	case "read":
		return o.mendLines() || changed
	case "write":
		return o.rename("content", "contents", "file_text") || changed
	case "edit":
		return o.mendEdits() || changed
	}
	return changed
}

// rename moves aliases to name. One that contradicts what name holds stays, so that the call is refused.
func (o object) rename(name string, aliases ...string) (changed bool) {
	for _, alias := range aliases {
		if o[alias] != nil && (o[name] == nil || reflect.DeepEqual(o[name], o[alias])) {
			o[name], changed = o[alias], true
			delete(o, alias)
		}
	}
	return changed
}

// mendFolder turns a folder to run in into the command's first line. Gates and
// the user then see all that the call does in the one argument that they know.
func (o object) mendFolder() (changed bool) {
	names := slices.DeleteFunc([]string{"workdir", "cwd", "working_directory", "working_dir", "directory"}, func(name string) bool { return o[name] == nil })
	command, isText := o["command"].(string)
	if len(names) != 1 || !isText {
		return false
	}
	folder, isText := o[names[0]].(string)
	if !isText {
		return false
	}
	delete(o, names[0])
	if filepath.Clean(folder) != "." {
		o["command"] = "cd " + shellPath(folder) + " || exit\n" + command
	}
	return true
}

// shellPath quotes a folder for cd. A relative one gets "./", so that it is no option and CDPATH is not searched.
func shellPath(folder string) string {
	start := "./"
	if folder == "~" || strings.HasPrefix(folder, "~/") {
		start, folder = "~/", strings.TrimPrefix(folder[1:], "/")
	} else if filepath.IsAbs(folder) || strings.HasPrefix(folder, "/") {
		start = ""
	}
	return start + "'" + strings.ReplaceAll(folder, "'", `'\''`) + "'"
}

// mendLines accepts a range of lines that is given by its first and last.
func (o object) mendLines() (changed bool) {
	changed = o.rename("offset", "start_line", "startLine", "line_start")
	for _, name := range []string{"end_line", "endLine", "line_end"} {
		first := 1
		if o["offset"] != nil {
			first = o.wholeNumber("offset")
		}
		if last := o.wholeNumber(name); o["limit"] == nil && first >= 1 && last >= first {
			o["limit"], changed = last-first+1, true
			delete(o, name)
		}
	}
	return changed
}

// wholeNumber returns a member that is a whole number, or else 0.
func (o object) wholeNumber(name string) int {
	number, _ := strconv.Atoi(fmt.Sprintf("%s", o[name]))
	return number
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
