package acp

import (
	"io"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/ai"
)

func BenchmarkUpdates(b *testing.B) {
	s := &server{}
	in, toSDK := io.Pipe()
	defer toSDK.Close()
	s.conn = sdk.NewAgentSideConnection(s, newWire(io.Discard, nil), in)
	t := &thread{server: s, id: "s"}
	for name, update := range map[string]sdk.SessionUpdate{
		"delta":  sdk.UpdateAgentMessageText("a word "),
		"result": sdk.UpdateToolCall("c", sdk.WithUpdateContent(shown(ai.TextContents(strings.Repeat("a line of output here\n", 150))))),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				t.write(update)
			}
		})
	}
}
