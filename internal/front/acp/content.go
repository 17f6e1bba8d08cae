package acp

import (
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"net/url"
	"strings"
	"unicode"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/toolkit/picture"
	"github.com/tau/tau/tools"
)

// A draft is a prompt on its way to being an input. Editors cut a sentence into
// blocks around each mention, so a mention stays in its place and its content follows the text.
type draft struct {
	harness.Input
	limits   picture.Limits
	attached []string
}

// inputOf joins the blocks of a prompt.
func (t *thread) inputOf(blocks []sdk.ContentBlock) (harness.Input, error) {
	d := draft{limits: picture.Limits(t.session.ToolOptions().Images())}
	for _, block := range blocks {
		if err := d.add(block); err != nil {
			return harness.Input{}, invalid(err.Error())
		}
	}
	d.Text = strings.Join(append([]string{d.Text}, d.attached...), "\n\n")
	d.Literal = len(blocks) > 0 && blocks[0].Text == nil // A leading path is no command.
	if strings.TrimSpace(d.Text) == "" && len(d.Images) == 0 {
		return harness.Input{}, invalid("the prompt is empty")
	}
	return d.Input, nil
}

func (d *draft) add(block sdk.ContentBlock) error {
	switch {
	case block.Text != nil:
		d.write(block.Text.Text)
	case block.ResourceLink != nil:
		d.write(nameOf(block.ResourceLink.Uri))
	case block.Image != nil:
		return d.addImage("the image", block.Image.Data)
	case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
		resource := block.Resource.Resource.TextResourceContents
		d.write(nameOf(resource.Uri))
		d.attach(nameOf(resource.Uri), resource.Text)
	case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
		resource := block.Resource.Resource.BlobResourceContents
		d.write(nameOf(resource.Uri))
		return d.addBlob(nameOf(resource.Uri), resource.Blob)
	default:
		return errors.New("a prompt can hold only text, images and resources")
	}
	return nil
}

// write adds words, and keeps them from running into those before.
func (d *draft) write(words string) {
	if d.Text != "" && strings.TrimRightFunc(d.Text, unicode.IsSpace) == d.Text && strings.TrimLeftFunc(words, unicode.IsSpace) == words {
		d.Text += " "
	}
	d.Text += words
}

// attach adds a file in the form that an @file has on the command line.
func (d *draft) attach(name, content string) {
	d.attached = append(d.attached, `<file name="`+html.EscapeString(name)+`">`+"\n"+strings.TrimSuffix(content, "\n")+"\n</file>")
}

func (d *draft) addBlob(name, encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || picture.Sniff(data) != "" {
		return d.addImage(name, encoded)
	}
	content := textfile.Decode(data)
	if strings.ContainsRune(content, 0) {
		return fmt.Errorf("%s is neither text nor an image that models take", name)
	}
	d.attach(name, content)
	return nil
}

func (d *draft) addImage(name, encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return fmt.Errorf("%s is not in base64: %w", name, err)
	}
	image, note, err := picture.Prepare(data, d.limits)
	if err != nil {
		return fmt.Errorf("%s cannot be used: %w", name, err)
	}
	if d.Images = append(d.Images, image); note != "" {
		d.attached = append(d.attached, note)
	}
	return nil
}

// nameOf returns a file's URI as a path that the tools take, with the lines that it names. Any other stays as it is.
func nameOf(uri string) string {
	address, lines, _ := strings.Cut(uri, "#")
	address, _, _ = strings.Cut(address, "?")
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "file" {
		return uri
	}
	if lines != "" {
		return tools.ResolvePath("", address) + " (" + lines + ")"
	}
	return tools.ResolvePath("", address)
}
