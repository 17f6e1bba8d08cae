package provider_test

import (
	"context"
	"fmt"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/ai/provider"
)

func ExampleNew() {
	server := aitest.NewServer(aitest.Say("Hello from the model."))
	defer server.Close()

	req := &ai.Request{
		Model:    server.Model("anthropic-messages"),
		Messages: []ai.Message{ai.NewUserMessage("Hello?")},
	}
	for event := range provider.New().Stream(context.Background(), req) {
		switch event.Type {
		case ai.EventTextDelta:
			fmt.Print(event.Delta)
		case ai.EventError:
			fmt.Print(event.Message.ErrorMessage)
		}
	}
	// Output: Hello from the model.
}
