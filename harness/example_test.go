package harness_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
)

// scripted returns options for a session with a scripted model, which needs no
// key and stores nothing. With the zero Options, a session is the user's own.
func scripted(replies ...aitest.Reply) harness.Options {
	return harness.Options{AgentDir: os.DevNull, Ephemeral: true, Provider: aitest.NewProvider(replies...), FixedModel: aitest.Model()}
}

func Example() {
	ctx := context.Background()
	session, err := harness.Open(ctx, scripted(aitest.Call("bash", `{"command":"echo 42"}`), aitest.Say("It prints 42.")))
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close(ctx)

	session.Subscribe(func(event harness.Event) {
		if start, ok := event.(*agent.ToolStart); ok {
			fmt.Println("running", start.ToolName, string(start.Args))
		}
	})
	reply, err := session.Prompt(ctx, "What does it print?")
	fmt.Println(reply.Content.Text(), err)
	// Output:
	// running bash {"command":"echo 42"}
	// It prints 42. <nil>
}

func ExampleOptions_tools() {
	shout := agent.Tool{
		Tool: ai.Tool{
			Name:        "shout",
			Description: "Say something loudly.",
			Parameters:  json.RawMessage(`{"type":"object","required":["text"],"properties":{"text":{"type":"string"}}}`),
		},
		Execute: func(_ context.Context, call agent.Call) (agent.Result, error) {
			var arguments struct{ Text string }
			if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
				return agent.Result{}, err
			}
			fmt.Println(strings.ToUpper(arguments.Text))
			return agent.TextResult("Everyone heard it."), nil
		},
	}
	options := scripted(aitest.Call("shout", `{"text":"hello"}`))
	options.Tools = []agent.Tool{shout}

	ctx := context.Background()
	session, err := harness.Open(ctx, options)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close(ctx)
	if _, err := session.Prompt(ctx, "Greet the room."); err != nil {
		log.Print(err)
	}
	// Output: HELLO
}

func ExampleExtension() {
	readOnly := harness.ExtensionFunc(func(_ context.Context, api *harness.API) error {
		harness.On(api, func(_ context.Context, call *hook.ToolCall) error {
			if call.ToolName != "read" {
				call.Block, call.Reason = true, "This session may only read."
			}
			return nil
		})
		return nil
	})
	options := scripted(aitest.Call("write", `{"path":"notes.txt","content":"x"}`))
	options.Extensions = []harness.Extension{readOnly}

	ctx := context.Background()
	session, err := harness.Open(ctx, options)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close(ctx)
	session.Subscribe(func(event harness.Event) {
		if end, ok := event.(*agent.ToolEnd); ok {
			fmt.Println(end.Result.Content.Text())
		}
	})
	if _, err := session.Prompt(ctx, "Take a note."); err != nil {
		log.Print(err)
	}
	// Output: This session may only read.
}
