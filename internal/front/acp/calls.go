package acp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/tui/text"
)

// shellID stands for the id of a command of the user's, which the editor sees as a call.
const shellID = "shell"

// calls are the tool calls that an editor has been told of. They are known by
// the model's ids, which some servers use again in every reply. The editor's are unique.
type calls struct {
	mu   sync.Mutex
	open map[string]*sdk.SessionUpdateToolCall
	used map[string]int
}

// unique returns an id for the editor that no earlier call has.
func (c *calls) unique(id string) sdk.ToolCallId {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.used[id]++; c.used[id] > 1 {
		id = fmt.Sprintf("%s#%d", id, c.used[id])
	}
	return sdk.ToolCallId(id)
}

func (c *calls) begin(call *sdk.SessionUpdateToolCall, id string) sdk.SessionUpdate {
	call.ToolCallId, call.Status = c.unique(id), sdk.ToolCallStatusInProgress
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open[id] = call
	return sdk.SessionUpdate{ToolCall: call}
}

// find returns a call that has not ended, or nil. The caller must not change it.
func (c *calls) find(id string) *sdk.SessionUpdateToolCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.open[id]
}

func (c *calls) progress(id string, output ai.Contents) []sdk.SessionUpdate {
	call := c.find(id)
	if call == nil || len(output) == 0 {
		return nil
	}
	return []sdk.SessionUpdate{sdk.UpdateToolCall(call.ToolCallId, sdk.WithUpdateContent(shown(output)))}
}

func (c *calls) end(id string, output ai.Contents, details json.RawMessage, failed bool) []sdk.SessionUpdate {
	c.mu.Lock()
	call := c.open[id]
	delete(c.open, id)
	c.mu.Unlock()
	if call == nil {
		return nil
	}
	status, content, locations := sdk.ToolCallStatusCompleted, shown(output), call.Locations
	if failed {
		status = sdk.ToolCallStatusFailed
	} else if call.Kind == sdk.ToolKindEdit && len(locations) > 0 {
		diffs, line := changesIn(details, locations[0].Path)
		if diffs == nil {
			diffs = call.Content // A new file has no patch, and is as the call proposed.
		}
		content, locations = slices.Concat(diffs, content), []sdk.ToolCallLocation{{Path: locations[0].Path, Line: line}}
	}
	update := sdk.UpdateToolCall(call.ToolCallId, sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content))
	if len(locations) > 0 {
		update.ToolCallUpdate.Locations = sdk.PatchSet(locations)
	}
	return []sdk.SessionUpdate{update}
}

func (c *calls) endShell(record *ai.BashMessage) []sdk.SessionUpdate {
	return c.end(shellID, ai.TextContents(record.Output), nil, record.ExitCode == nil || *record.ExitCode != 0)
}

// abandon ends the calls for which a stored session has no result, so that none looks as if it still ran.
func (c *calls) abandon() (updates []sdk.SessionUpdate) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range c.open {
		updates = append(updates, sdk.UpdateToolCall(call.ToolCallId, sdk.WithUpdateStatus(sdk.ToolCallStatusFailed)))
	}
	clear(c.open)
	return updates
}

// shown returns a tool's output as the content of its call.
func shown(output ai.Contents) []sdk.ToolCallContent {
	content := []sdk.ToolCallContent{}
	for _, block := range output {
		switch block := block.(type) {
		case ai.Text:
			if strings.TrimSpace(block.Text) != "" {
				content = append(content, sdk.ToolContent(sdk.TextBlock(fenced(text.Strip(block.Text)))))
			}
		case ai.Image:
			content = append(content, sdk.ToolContent(sdk.ImageBlock(block.Data, block.MimeType)))
		}
	}
	return content
}
