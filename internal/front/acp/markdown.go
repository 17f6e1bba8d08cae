package acp

import (
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/internal/tui/text"
)

// Editors read all text as Markdown. What comes from files, commands and extensions
// has to stay text there, or it could hide a part of itself or load a remote image.

// fenced returns text as a block of code, in a fence that nothing in it can close.
func fenced(content string) string {
	longest, run := 2, 0
	for _, r := range content {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimSuffix(content, "\n") + "\n" + fence
}

// aside returns words that are not the model's as a quotation, set apart from its reply.
func aside(words string) sdk.SessionUpdate {
	words = strings.TrimSpace(text.Strip(words))
	if strings.Contains(words, "\n") {
		words = strings.ReplaceAll(fenced(words), "\n", "\n> ")
	} else {
		words = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`).Replace(words)
	}
	return sdk.UpdateAgentMessageText("\n\n> " + words + "\n\n")
}
