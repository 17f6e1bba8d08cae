package ai_test

import (
	"encoding/json"
	"testing"

	"github.com/tau/tau/ai"
)

func TestMessagesSurviveARoundTrip(t *testing.T) {
	const usage = `"usage":{"input":1,"output":2,"cacheRead":0,"cacheWrite":0,"totalTokens":3,"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}}`
	for _, line := range []string{
		`{"role":"system","content":"","sections":{"z":"last first","a":null},"toolsAdded":[{"name":"t","description":"d","parameters":{"b":1,"a":2}}],"timestamp":1}`,
		`{"role":"user","content":[{"type":"text","text":"hi"},{"type":"image","data":"AA==","mimeType":"image/png"},{"type":"audio","x":1}],"timestamp":1}`,
		`{"role":"assistant","content":[{"type":"toolCall","id":"1","name":"t","arguments":{"z":1,"a":2}}],"api":"a","provider":"p","model":"m",` + usage + `,"stopReason":"toolUse","timestamp":1,"later":[1]}`,
		`{"role":"toolResult","toolCallId":"1","toolName":"t","content":[],"details":{},"isError":false,"timestamp":1,"nestedCalls":{"calls":[]}}`,
		`{"role":"custom","customType":"c","display":true,"timestamp":1,"content":"a string stays one"}`,
		`{"role":"bashExecution","command":"x","output":"","exitCode":0,"cancelled":false,"truncated":false,"timestamp":1}`,
		`{"x":1,"role":"fromTheFuture"}`,
	} {
		message, err := ai.DecodeMessage([]byte(line))
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		if got, err := json.Marshal(message); err != nil || string(got) != line {
			t.Errorf("got  %s (%v)\nwant %s", got, err, line)
		}
	}
}

func TestCurrentSystemReplaysChanges(t *testing.T) {
	first := &ai.SystemMessage{
		Sections:   ai.Sections{{Name: "a", Text: "one"}, {Name: "b", Text: "two"}},
		ToolsAdded: []ai.Tool{{Name: "read"}, {Name: "write"}},
	}
	change := &ai.SystemMessage{
		Sections:     ai.Sections{{Name: "c", Text: "three"}, {Name: "a", Text: "uno"}, {Name: "b", Removed: true}},
		ToolsRemoved: []ai.ToolReference{{Name: "read"}},
	}
	got := ai.CurrentSystem([]ai.Message{first, ai.NewUserMessage("hi"), change})
	if got.Prompt() != "uno\n\nthree" || len(got.ToolsAdded) != 1 || got.ToolsAdded[0].Name != "write" {
		t.Errorf("got %+v", got)
	}
	if first.Prompt() != "one\n\ntwo" {
		t.Errorf("the replay changed its input: %q", first.Prompt())
	}
}
