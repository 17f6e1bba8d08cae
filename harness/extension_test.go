package harness_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
)

func TestAGateThatFailsBlocksTheCall(t *testing.T) {
	for name, gate := range map[string]func() error{
		"error": func() error { return errors.New("broken") },
		"panic": func() error { panic("broken") },
	} {
		t.Run(name, func(t *testing.T) {
			danger := tool("danger", func(context.Context) string { t.Error("the tool ran"); return "" })
			f := start(t, harness.Options{Tools: []agent.Tool{danger}}, func(api *harness.API) {
				harness.On(api.For(harness.Source{Path: "gate.go"}), func(context.Context, *hook.ToolCall) error { return gate() })
			}, aitest.Call("danger", `{}`))
			f.prompt("go")
			wantIn(t, f.sent(), "broken")
			equal(t, eventsOf[*harness.ExtensionError](f)[0].Path, "gate.go")
		})
	}
}

func TestNestedCallsPassTheGates(t *testing.T) {
	var f *fixture
	outer := tool("outer", func(ctx context.Context) string {
		return f.CallTool(ctx, "parent", ai.ToolCall{ID: "parent/1", Name: "bash", Arguments: json.RawMessage(`{"command":"true"}`)}, nil).Content.Text()
	})
	f = start(t, harness.Options{Tools: []agent.Tool{outer}}, func(api *harness.API) {
		harness.On(api, func(_ context.Context, e *hook.ToolCall) error {
			e.Block, e.Reason = e.ParentToolCallID != "", "no nesting"
			return nil
		})
	}, aitest.Call("outer", `{}`))
	f.prompt("go")
	wantIn(t, f.sent(), "no nesting")
}

func TestAForcedPromptIsSentAndNotStored(t *testing.T) {
	f := start(t, harness.Options{}, func(api *harness.API) {
		harness.On(api, func(_ context.Context, e *hook.BeforeRun) error {
			if e.Text == "forced" {
				e.Prompt.Force = new("a secret prompt")
				e.Added = append(e.Added, &ai.CustomMessage{CustomType: "t", Content: ai.TextContents("added")})
			}
			return nil
		})
	})
	f.prompt("forced")
	system := ai.CurrentSystem(f.lastRequest().Messages)
	equal(t, system.Prompt(), "a secret prompt")
	equal(t, len(system.ToolsAdded), 4)
	f.prompt("plain")
	wantIn(t, f.sent(), "You are Tau", "added", "!a secret prompt")
	stored, err := json.Marshal(f.Store().Entries())
	f.must(err)
	wantIn(t, string(stored), "tau.request", "!a secret prompt")
}

func TestToolsCanChangeInMidRun(t *testing.T) {
	f := start(t, harness.Options{}, func(api *harness.API) {
		api.RegisterTool(harness.Tool{Tool: tool("rare", nil), Exposure: harness.ExposeDeferred, PromptSnippet: "a rare tool"})
		api.RegisterTool(harness.Tool{Tool: tool("search", func(context.Context) string {
			api.Session().SetActiveTools([]string{"search", "rare", "nonesuch"})
			return ""
		})})
	}, aitest.Call("search", `{}`))
	equal(t, strings.Join(f.ActiveTools(), " "), "read bash edit write search")
	f.prompt("go")
	system := ai.CurrentSystem(f.lastRequest().Messages)
	equal(t, len(system.ToolsAdded), 2)
	wantIn(t, system.Prompt(), "rare: a rare tool")
	f.must(f.Reload(t.Context()))
	wantIn(t, strings.Join(f.ActiveTools(), " "), "rare")
}

func TestABoundaryStoresAllItsEntriesOrNone(t *testing.T) {
	note := hook.Draft(`{"type":"custom_message","customType":"t","content":"look again","display":false}`)
	proposals := [][]hook.Draft{{note}, {note, hook.Draft(`{"type":"context_edit","targetId":"absent","replacement":null}`)}}
	f := start(t, harness.Options{}, func(api *harness.API) {
		harness.On(api, func(_ context.Context, e *hook.BeforeSettle) error {
			e.Entries, e.Continue, proposals = proposals[0], true, proposals[1:]
			return nil
		})
	})
	f.prompt("go")
	equal(t, len(f.model.Requests()), 2)
	equal(t, len(f.Store().Context().Messages), 5)
	wantIn(t, eventsOf[*harness.ExtensionError](f)[0].Error, "absent")
}

func TestCommandsThatShareANameAreNumbered(t *testing.T) {
	var got string
	f := start(t, harness.Options{}, func(api *harness.API) {
		for _, path := range []string{"a", "b"} {
			api.For(harness.Source{Path: path}).RegisterCommand(harness.Command{Name: "hi", Run: func(_ context.Context, arguments string) error {
				got = path + " " + arguments
				return nil
			}})
		}
	})
	disposition, err := f.Submit(t.Context(), harness.Input{Text: "/hi:2 there\nyou"})
	f.must(err)
	equal(t, disposition, harness.Handled)
	equal(t, got, "b there\nyou")
}

func TestTheThinkingLevelOutlastsAModelThatCannotThink(t *testing.T) {
	f := start(t, harness.Options{Thinking: ai.ThinkingHigh}, nil)
	f.must(f.SetModel(t.Context(), &ai.Model{ID: "plain", Provider: "p"}))
	equal(t, f.Thinking(), ai.ThinkingOff)
	f.must(f.SetModel(t.Context(), aitest.Model()))
	f.prompt("go")
	equal(t, f.lastRequest().Thinking, ai.ThinkingHigh)
	equal(t, f.seen("thinking", "model"), "thinking_level_changed model_changed thinking_level_changed model_changed")
}

func TestAResultListsItsNestedCallsAndCountsTheirUsage(t *testing.T) {
	var f *fixture
	nest := func(ctx context.Context, parent, id, name, arguments string) {
		f.CallTool(ctx, parent, ai.ToolCall{ID: id, Name: name, Arguments: json.RawMessage(arguments)}, nil)
	}
	outer, inner := tool("outer", nil), tool("inner", nil)
	outer.Execute = func(ctx context.Context, call agent.Call) (agent.Result, error) {
		nest(ctx, call.ID, "a", "inner", `{"text":"`+strings.Repeat("x", 9000)+`"}`)
		return agent.Result{Usage: &ai.Usage{Input: 1}}, nil
	}
	inner.Execute = func(ctx context.Context, call agent.Call) (agent.Result, error) {
		nest(ctx, call.ID, "b", "read", `{"path":"absent"}`)
		return agent.Result{Usage: &ai.Usage{Input: 20}}, nil
	}
	f = start(t, harness.Options{Tools: []agent.Tool{outer, inner}}, nil, aitest.Call("outer", `{}`))
	f.prompt("go")
	wantIn(t, f.sent(), `"name":"inner","argumentsBytes":9011,"status":"ok"`, `"arguments":{"path":"absent"},"status":"error"`,
		"cannot read absent", `"complete":false`, `"input":21`)
}
