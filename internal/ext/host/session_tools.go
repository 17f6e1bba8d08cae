package host

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/protocol"
)

func (s *sessionObject) toolMethods() protocol.Object {
	return protocol.Object{ // protocol: <session>
		"tools":          protocol.Getter(func() []toolInfo { return describeTools(s.Tools()) }),
		"callableTools":  protocol.Getter(func() []toolInfo { return describeTools(s.CallableTools()) }),
		"activeTools":    protocol.Getter(s.ActiveTools),
		"setActiveTools": protocol.Setter(s.SetActiveTools),
		"executeTool":    protocol.Func(s.executeTool),
	}
}

type toolInfo struct {
	ai.Tool
	Label            string           `json:"label,omitempty"`
	PromptGuidelines []string         `json:"promptGuidelines,omitempty"`
	Exposure         harness.Exposure `json:"exposure"`
	Source           harness.Source   `json:"sourceInfo"`
	Metadata         jsontext.Value   `json:",embed"`
}

func describeTools(tools []harness.Tool) []toolInfo {
	infos := make([]toolInfo, len(tools))
	for i, t := range tools {
		infos[i] = toolInfo{t.Tool.Tool, t.Label, t.PromptGuidelines, cmp.Or(t.Exposure, harness.ExposeDirect), t.Source, jsontext.Value(t.Metadata)}
	}
	return infos
}

type nestedCall struct {
	ID       string          `json:"id"`
	CallerID string          `json:"callerId"`
	Name     string          `json:"name"`
	Args     json.RawMessage `json:"args"`
	Progress string          `json:"progress"`
}

type toolOutcome struct {
	Call    ai.ToolCall  `json:"toolCall"`
	Result  agent.Result `json:"result"`
	IsError bool         `json:"isError"`
}

func (s *sessionObject) executeTool(ctx context.Context, c nestedCall) (toolOutcome, error) {
	call := ai.ToolCall{ID: c.ID, Name: c.Name, Arguments: c.Args}
	result := s.CallTool(ctx, c.CallerID, call, func(partial agent.Result) { s.process.Conn.Notify(c.Progress+".update", partial) })
	return toolOutcome{call, result, result.IsError}, nil
}
