package piapi

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/toolkit/picture"
	"github.com/tau/tau/internal/toolkit/textdiff"
	"github.com/tau/tau/internal/workspace/resource"
)

func formatObject() protocol.Object {
	return protocol.Object{ // protocol: format
		"frontmatter": protocol.Func(parseFrontmatter),
		"skillBlock":  protocol.Pure(parseSkillBlock),
		"diff":        protocol.Pure(texts.diff),
		"png":         protocol.Func(toPNG),
		"resize":      protocol.Func(resize),
		"scaleNote":   protocol.Pure(resized.note),
		"imageType":   protocol.Pure(picture.Sniff),
	}
}

type skillBlock struct {
	Name     string `json:"name"`
	Location string `json:"location"`
	Content  string `json:"content"`
	Request  string `json:"userMessage,omitempty"`
}

func parseSkillBlock(text string) *skillBlock {
	if block, ok := resource.ParseSkillBlock(text); ok {
		return new(skillBlock(block))
	}
	return nil
}

type document struct {
	Frontmatter map[string]any `json:"frontmatter"`
	Body        string         `json:"body"`
}

func parseFrontmatter(_ context.Context, text string) (document, error) {
	text = textfile.Decode([]byte(text))
	rest, opened := strings.CutPrefix(text, "---")
	header, body, closed := strings.Cut(rest, "\n---")
	if !opened || !closed {
		return document{Body: text}, nil
	}
	parsed := document{Body: strings.TrimSpace(body)}
	if err := yaml.Unmarshal([]byte(header), &parsed.Frontmatter); err != nil {
		return document{}, fmt.Errorf("the front matter is not valid: %w", err)
	}
	return parsed, nil
}

type texts struct {
	Path    string `json:"path"`
	Before  string `json:"before"`
	After   string `json:"after"`
	Context int    `json:"context"`
}

func (t texts) diff() textdiff.Change { return textdiff.Describe(t.Path, t.Before, t.After, t.Context) }

func toPNG(_ context.Context, data []byte) ([]byte, error) {
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, decoded)
	return encoded.Bytes(), err
}
