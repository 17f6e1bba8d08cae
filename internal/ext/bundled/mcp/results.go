package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/internal/toolkit/picture"
)

// maxText is the most text that one result puts into the context.
const maxText = 20 << 10

// An answer collects what a model gets from a server.
type answer struct {
	dir    string // for files, where the tools can read them even if they are confined
	masker mask.Masker
	texts  []string
	images ai.Contents
}

func (h *hub) newAnswer() *answer {
	options := h.session.ToolOptions()
	return &answer{dir: options.OutputDir, masker: mask.New(options.Secrets())}
}

func (a *answer) toolResult(server, tool string, from *sdk.CallToolResult) agent.Result {
	for _, content := range from.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			a.say(content.Text)
		case *sdk.ImageContent:
			a.binary(content.MIMEType, content.Data)
		case *sdk.AudioContent:
			a.binary(content.MIMEType, content.Data)
		case *sdk.EmbeddedResource:
			a.resource(content.Resource)
		case *sdk.ResourceLink:
			a.say(fmt.Sprintf("[Resource %q: use %s with the server %q and the uri %q]", content.Name, readName, server, content.URI))
		}
	}
	if from.StructuredContent != nil && len(a.texts) == 0 {
		a.say(string(encodeResult(from.StructuredContent)))
	}
	result := a.result()
	result.IsError, result.StructuredContent, result.Details = from.IsError, wholeResult(from), jsonx.Must(map[string]string{"server": server, "tool": tool})
	return result
}

// encodeResult is for structured content, whose numbers are [json.Number]s. Package jsonx would write those as strings.
func encodeResult(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return bytes.TrimSpace(out.Bytes())
}

func (a *answer) say(text string) {
	if text != "" {
		a.texts = append(a.texts, text)
	}
}

func (a *answer) resource(contents *sdk.ResourceContents) {
	switch {
	case contents == nil:
	case contents.Blob == nil:
		a.say(contents.Text)
	case strings.HasPrefix(contents.MIMEType, "text/") && utf8.Valid(contents.Blob):
		a.say(string(contents.Blob))
	default:
		a.binary(contents.MIMEType, contents.Blob)
	}
}

// binary adds an image that providers accept, and saves anything else.
func (a *answer) binary(mimeType string, data []byte) {
	if image, note, err := picture.Prepare(data, picture.Limits{}); err == nil {
		a.say(note)
		a.images = append(a.images, image)
	} else {
		a.say(fmt.Sprintf("[%d bytes of %q, %s]", len(data), mimeType, a.save(data)))
	}
}

func (a *answer) result() agent.Result {
	text := a.masker.Text(strings.Join(a.texts, "\n")) // before it is saved, or cut inside a credential
	if omitted := len(text) - maxText; omitted > 0 {
		head, tail := text[:maxText/2], text[len(text)-maxText/2:]
		text = strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out; the whole text is %s]\n%s", head, omitted, a.save([]byte(text)), tail), "")
	}
	if text == "" && a.images != nil {
		return agent.Result{Content: a.images}
	} else if text == "" {
		text = "(no output)"
	}
	return agent.Result{Content: append(ai.TextContents(text), a.images...)}
}

// save writes a private temporary file, and says where it is or why it is not.
func (a *answer) save(data []byte) string {
	file, err := scratch.CreateIn(a.dir, "tau-mcp-*")
	if err == nil {
		_, err = file.Write(data)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return "not saved: " + err.Error()
	}
	return "saved in " + file.Name()
}
