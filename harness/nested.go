package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Pi's bounds on what a result records of the calls that its tool made.
const (
	maxNestedCalls     = 256
	maxNestedArguments = 8 << 10 // bytes for one call
	maxNestedTotal     = 32 << 10
	maxNestedError     = 500
)

// CallableTools returns the tools that [Session.CallTool] can reach.
func (s *Session) CallableTools() []Tool { return s.registry().tools.callable() }

// CallTool lets the running tool whose call has the id parent use another, as
// [agent.Agent.CallTool] does: extensions can block the call and change its
// result. The parent's result lists the call, and counts its usage.
func (s *Session) CallTool(ctx context.Context, parent string, call ai.ToolCall, update func(agent.Result)) agent.Result {
	finish := s.calls.nesting.begin(parent, call)
	nested := agent.Agent{Hooks: agent.Hooks{BeforeToolCall: s.calls.gate, AfterToolCall: s.calls.reviewResult, Redact: s.calls.redact}, OnEvent: s.relay}
	result := nested.CallTool(ctx, agentTools(s.CallableTools()), parent, call, update)
	finish(result)
	return result
}

// nesting collects the calls that tools make, at any depth, under the model's own call.
type nesting struct {
	mu      sync.Mutex
	records map[string]*nestedCalls // by the id of a call that is running
}

type nestedCalls struct {
	Calls    []*nestedCall `json:"calls"`
	Complete bool          `json:"complete"`

	size  int // of the arguments that are kept
	usage *ai.Usage
}

type nestedCall struct {
	ID             string          `json:"id"`
	Name           string          `json:"name"`
	Arguments      json.RawMessage `json:"arguments,omitzero"`
	ArgumentsBytes int             `json:"argumentsBytes,omitzero"`
	Status         string          `json:"status"`
	DurationMs     int64           `json:"durationMs"`
	Error          string          `json:"error,omitempty"`
}

func (n *nesting) begin(parent string, call ai.ToolCall) (finish func(agent.Result)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.records == nil {
		n.records = map[string]*nestedCalls{}
	}
	if n.records[parent] == nil {
		n.records[parent] = &nestedCalls{Complete: true}
	}
	record, started := n.records[parent], time.Now()
	n.records[call.ID] = record
	noted := record.add(call)
	return func(result agent.Result) {
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.records, call.ID)
		record.usage = addUsage(record.usage, result.Usage)
		if noted.Status, noted.DurationMs = "ok", time.Since(started).Milliseconds(); result.IsError {
			text := result.Content.Text()
			noted.Status, noted.Error = "error", strings.ToValidUTF8(text[:min(len(text), maxNestedError)], "")
		}
	}
}

func (r *nestedCalls) add(call ai.ToolCall) *nestedCall {
	noted, size := &nestedCall{ID: call.ID, Name: call.Name, Status: "unfinished"}, len(call.Arguments)
	if len(r.Calls) == maxNestedCalls {
		r.Complete = false
		return noted
	}
	if size > maxNestedArguments || r.size+size > maxNestedTotal {
		noted.ArgumentsBytes, r.Complete = size, false
	} else if json.Valid(call.Arguments) {
		noted.Arguments, r.size = call.Arguments, r.size+size
	}
	r.Calls = append(r.Calls, noted)
	return noted
}

// attach moves the record of a call of the model's, if it has one, to its result.
func (n *nesting) attach(id string, result *agent.Result) {
	n.mu.Lock()
	defer n.mu.Unlock()
	record := n.records[id]
	if record == nil {
		return
	}
	delete(n.records, id)
	for _, call := range record.Calls {
		record.Complete = record.Complete && call.Status != "unfinished"
	}
	result.Usage = addUsage(result.Usage, record.usage)
	if result.Extra == nil {
		result.Extra = map[string]json.RawMessage{}
	}
	result.Extra["nestedCalls"] = jsonx.Must(record)
}

func addUsage(a, b *ai.Usage) *ai.Usage {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(a.Add(*b))
}
