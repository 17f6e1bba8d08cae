package compact

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

// FileOps are the paths that tools were called with, sorted and without repeats.
type FileOps struct {
	Read    []string `json:"read"`
	Written []string `json:"written"`
	Edited  []string `json:"edited"`
}

// fileLists are the details of a summary's entry.
type fileLists struct {
	Read     []string `json:"readFiles"` // and not modified
	Modified []string `json:"modifiedFiles"`
}

func (f *FileOps) addMessage(message ai.Message) {
	switch m := message.(type) {
	case *ai.AssistantMessage:
		for _, call := range m.Content.ToolCalls() {
			f.addCall(call)
		}
	case *ai.ToolResultMessage:
		var nested struct {
			Calls []ai.ToolCall `json:"calls"`
		}
		_ = jsonx.Unmarshal(m.Extra["nestedCalls"], &nested) // most results have none
		for _, call := range nested.Calls {
			f.addCall(call)
		}
	}
}

func (f *FileOps) addCall(call ai.ToolCall) {
	var set *[]string
	switch call.Name {
	case "read":
		set = &f.Read
	case "write":
		set = &f.Written
	case "edit":
		set = &f.Edited
	default:
		return
	}
	if path, _ := jsonx.Tag(call.Arguments, "path"); path != "" {
		insert(set, path)
	}
}

// addSummary carries over the lists of an earlier summary. An extension's details have a form of their own.
func (f *FileOps) addSummary(e *session.Entry) {
	if e.Type() != session.TypeCompaction && e.Type() != session.TypeBranchSummary {
		return
	}
	var details json.RawMessage
	switch data, _ := e.Data(); d := data.(type) {
	case *session.Compaction:
		if !d.FromHook {
			details = d.Details
		}
	case *session.BranchSummary:
		if !d.FromHook {
			details = d.Details
		}
	}
	var lists fileLists
	if jsonx.Unmarshal(details, &lists) == nil {
		insert(&f.Read, lists.Read...)
		insert(&f.Edited, lists.Modified...)
	}
}

func insert(set *[]string, paths ...string) {
	for _, path := range paths {
		if i, found := slices.BinarySearch(*set, path); !found {
			*set = slices.Insert(*set, i, path)
		}
	}
}

func (f *FileOps) lists() fileLists {
	modified := slices.Clone(f.Edited)
	insert(&modified, f.Written...)
	read := slices.DeleteFunc(slices.Clone(f.Read), func(path string) bool {
		_, found := slices.BinarySearch(modified, path)
		return found
	})
	return fileLists{Read: read, Modified: modified}
}

// appendix returns the lists as they follow a summary.
func (l fileLists) appendix() string {
	var text string
	if len(l.Read) > 0 {
		text += "\n\n" + tagged("read-files", strings.Join(l.Read, "\n"))
	}
	if len(l.Modified) > 0 {
		text += "\n\n" + tagged("modified-files", strings.Join(l.Modified, "\n"))
	}
	return text
}

func tagged(tag, text string) string { return "<" + tag + ">\n" + text + "\n</" + tag + ">" }
