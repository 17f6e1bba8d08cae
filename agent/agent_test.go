package agent_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type fixture struct {
	*agent.Agent
	model  *aitest.Provider
	events []string
}

func newFixture(tools []agent.Tool, replies ...aitest.Reply) *fixture {
	f := &fixture{model: aitest.NewProvider(replies...)}
	f.Agent = &agent.Agent{Provider: f.model, History: new(agent.Memory), Setup: agent.Setup{Model: aitest.Model(), Tools: tools}}
	f.OnEvent = func(_ context.Context, event agent.Event) {
		switch event := event.(type) {
		case *agent.MessageEnd:
			f.events = append(f.events, event.Message.Role())
		case *agent.MessageStart, *agent.MessageUpdate:
		default:
			f.events = append(f.events, event.Type())
		}
	}
	return f
}

func (f *fixture) run(ctx context.Context) []ai.Message { return f.Run(ctx, ai.NewUserMessage("go")) }

// tool returns a tool that takes a string "a" and answers with what do returns.
func tool(name string, do func(ctx context.Context, a string) string) agent.Tool {
	return agent.Tool{
		Tool: ai.Tool{Name: name, Parameters: json.RawMessage(`{"type":"object", "required":["a"], "properties":{"a":{"type":"string"}}}`)},
		Execute: func(ctx context.Context, call agent.Call) (agent.Result, error) {
			var arguments struct{ A string }
			err := json.Unmarshal(call.Arguments, &arguments)
			return agent.TextResult(do(ctx, arguments.A)), err
		},
	}
}

func echo() agent.Tool { return tool("echo", func(_ context.Context, a string) string { return a }) }

func calls(name string, values ...string) aitest.Reply {
	var reply aitest.Reply
	for _, value := range values {
		reply.Content = append(reply.Content, aitest.ToolCall(name, map[string]string{"a": value}))
	}
	return reply
}

func results(messages []ai.Message) []string {
	var texts []string
	for _, message := range messages {
		if result, ok := message.(*ai.ToolResultMessage); ok {
			texts = append(texts, result.Content.Text())
		}
	}
	return texts
}

func equal(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEventsComeInOrder(t *testing.T) {
	f := newFixture([]agent.Tool{echo()}, calls("echo", "x"))
	f.run(t.Context())
	equal(t, f.events, strings.Fields(`agent_start turn_start system user assistant tool_execution_start tool_execution_end
		toolResult turn_end turn_start assistant turn_end agent_end`)...)
}

func TestSystemMessagesHoldOnlyChanges(t *testing.T) {
	f := newFixture([]agent.Tool{echo()})
	f.Prompt = ai.Sections{{Name: "a", Text: "one"}, {Name: "b", Text: "two"}}
	f.run(t.Context())
	if role := f.run(t.Context())[0].Role(); role != "user" {
		t.Errorf("an unchanged setup added a %s message", role)
	}
	f.Prompt, f.Tools = ai.Sections{{Name: "a", Text: "one"}, {Name: "c", Text: "three"}}, nil
	change := f.run(t.Context())[0].(*ai.SystemMessage)
	if got, _ := json.Marshal(change.Sections); string(got) != `{"c":"three","b":null}` || len(change.ToolsRemoved) != 1 {
		t.Errorf("got %s and %v", got, change.ToolsRemoved)
	}
}

func TestSteeringComesBeforeFollowUps(t *testing.T) {
	var f *fixture
	queue := tool("queue", func(context.Context, string) string {
		f.FollowUps.Push(ai.NewUserMessage("later"))
		f.Steering.Push(ai.NewUserMessage("now"))
		f.Steering.Push(ai.NewUserMessage("next"))
		return ""
	})
	f = newFixture([]agent.Tool{queue}, calls("queue", ""))
	f.run(t.Context())
	var last []string
	for _, request := range f.model.Requests() {
		last = append(last, request.Messages[len(request.Messages)-1].(*ai.UserMessage).Content.Text())
	}
	equal(t, last, "go", "now", "next", "later")
}

func TestAbortAnswersEveryCallAndLosesNoMessage(t *testing.T) {
	ctx, abort := context.WithCancel(t.Context())
	defer abort()
	var f *fixture
	stop := tool("stop", func(context.Context, string) string {
		f.Steering.Push(ai.NewUserMessage("stored"))
		f.FollowUps.Push(ai.NewUserMessage("unsent"))
		abort()
		return "ran"
	})
	stop.Sequential = true
	f = newFixture([]agent.Tool{stop}, calls("stop", "1", "2"))
	added := f.run(ctx)
	got := results(added)
	if steering, ok := added[len(added)-2].(*ai.UserMessage); !ok || steering.Content.Text() != "stored" {
		t.Errorf("before the last reply: %+v", added[len(added)-2])
	}
	if last, ok := added[len(added)-1].(*ai.AssistantMessage); !ok || last.StopReason != ai.StopAborted {
		t.Errorf("the run ends with %+v", added[len(added)-1])
	}
	if len(got) != 2 || got[0] != "ran" || !strings.Contains(got[1], "stopped") {
		t.Errorf("results: %q", got)
	}
	if len(f.model.Requests()) != 1 || len(f.FollowUps.Messages()) != 1 {
		t.Errorf("%d requests, %d queued", len(f.model.Requests()), len(f.FollowUps.Messages()))
	}
}

func TestAbortKeepsThePartialReply(t *testing.T) {
	ctx, abort := context.WithCancel(t.Context())
	defer abort()
	f := newFixture(nil, aitest.Hang("half"))
	f.OnEvent = func(_ context.Context, event agent.Event) {
		if update, ok := event.(*agent.MessageUpdate); ok && update.Event.Message.Content.Text() == "half" {
			abort()
		}
	}
	if reply := f.run(ctx)[1].(*ai.AssistantMessage); reply.StopReason != ai.StopAborted || reply.Content.Text() != "half" {
		t.Errorf("got %+v", reply)
	}
}

func TestTransformContextLeavesTheHistory(t *testing.T) {
	f := newFixture(nil)
	f.Hooks.TransformContext = func(_ context.Context, messages []ai.Message) []ai.Message {
		return append(slices.Clip(messages), &ai.CustomMessage{Content: ai.TextContents("extra")})
	}
	f.run(t.Context())
	sent := f.model.Requests()[0].Messages
	if len(sent) != 2 || sent[1].(*ai.UserMessage).Content.Text() != "extra" || f.History.Messages()[1].Role() != "assistant" {
		t.Errorf("sent %v, kept %v", sent, f.History.Messages())
	}
}
