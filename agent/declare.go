package agent

import (
	"bytes"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// changesFrom returns the system message that turns what the history declares
// into this setup, or nil if they agree.
func (s *Setup) changesFrom(declared *ai.SystemMessage) *ai.SystemMessage {
	change := &ai.SystemMessage{Timestamp: ai.Now(), Sections: sectionChanges(declared.Sections, s.Prompt)}
	for _, old := range declared.ToolsAdded {
		if !slices.ContainsFunc(s.Tools, func(t Tool) bool { return sameTool(t.Tool, old) }) {
			change.ToolsRemoved = append(change.ToolsRemoved, ai.ToolReference{Name: old.Name})
		}
	}
	for _, tool := range s.Tools {
		if !slices.ContainsFunc(declared.ToolsAdded, func(old ai.Tool) bool { return sameTool(tool.Tool, old) }) {
			change.ToolsAdded = append(change.ToolsAdded, tool.Tool)
		}
	}
	if len(change.Sections)+len(change.ToolsAdded)+len(change.ToolsRemoved) == 0 {
		return nil
	}
	return change
}

func sectionChanges(declared, wanted ai.Sections) ai.Sections {
	var changes ai.Sections
	for _, section := range wanted {
		if !slices.Contains(declared, section) {
			changes = append(changes, section)
		}
	}
	for _, old := range declared {
		if !slices.ContainsFunc(wanted, func(s ai.Section) bool { return s.Name == old.Name }) {
			changes = append(changes, ai.Section{Name: old.Name, Removed: true})
		}
	}
	return changes
}

func sameTool(a, b ai.Tool) bool {
	return a.Name == b.Name && a.Description == b.Description &&
		(bytes.Equal(a.Parameters, b.Parameters) || bytes.Equal(stored(a), stored(b)))
}

// stored returns a tool's schema as it comes back from a session file, without its layout.
func stored(tool ai.Tool) []byte {
	data, _ := jsonx.Marshal(tool.Parameters) // an invalid schema is reported by the provider
	return data
}
