package codemode

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/internal/toolkit/picture"
	"github.com/tau/tau/tools"
)

const (
	maxCharacters = 16 << 20
	maxPrints     = 100_000
)

var errTooMuchOutput = errors.New("the script printed more than 16777216 characters or 100000 times; write large data to a file")

// output collects what a script prints.
type output struct {
	tools              tools.Options
	items              []item
	console            []string
	characters, prints int
}

// An item is a text, or an image with the line that introduces it.
type item struct {
	text  string
	image *ai.Image
}

func (o *output) add(kind, content string) error {
	o.prints++
	if o.characters += utf8.RuneCountInString(content); o.characters > maxCharacters || o.prints > maxPrints {
		return errTooMuchOutput
	}
	switch kind {
	case "image":
		return o.addImage(content)
	case "console":
		o.console = append(o.console, content)
	default:
		o.items = append(o.items, item{text: content})
	}
	return nil
}

func (o *output) addImage(encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return fmt.Errorf("the image is not base64: %w", err)
	}
	image, note, err := picture.Prepare(data, picture.Limits(o.tools.Images()))
	if err != nil {
		return err
	}
	saved := o.save(strings.TrimPrefix(picture.Sniff(data), "image/"), data)
	o.items = append(o.items, item{strings.TrimSpace(fmt.Sprintf("[Image, %s] %s", saved, note)), &image})
	return nil
}

// labelled returns the items with a heading on each text if there are several, and then the console's lines.
func (o *output) labelled() []item {
	items := slices.Clone(o.items)
	var texts []*item
	for i := range items {
		if items[i].image == nil {
			texts = append(texts, &items[i])
		}
	}
	for i, each := range texts {
		if len(texts) > 1 {
			each.text = fmt.Sprintf("==> text %d/%d <==\n%s", i+1, len(texts), each.text)
		}
	}
	if len(o.console) > 0 {
		items = append(items, item{text: "<console_output>\n" + strings.Join(o.console, "\n") + "\n</console_output>"})
	}
	return items
}

// shorten returns items whose text fits into limit bytes: its start and its end, and then the images.
func (o *output) shorten(items []item, limit int) []item {
	var texts []string
	var images []item
	for _, each := range items {
		if each.image == nil {
			texts = append(texts, each.text)
		} else {
			images = append(images, each)
		}
	}
	whole := mask.New(o.tools.Secrets()).Text(strings.Join(texts, "\n")) // before it is saved, or cut inside a credential
	if len(whole) <= limit {
		return items
	}
	gap := fmt.Sprintf("\n[About %d tokens are left out. The whole output is %s]\n", (len(whole)-limit)/charsPerToken, o.save("txt", []byte(whole)))
	return append([]item{{text: strings.ToValidUTF8(whole[:limit/2]+gap+whole[len(whole)-limit/2:], "")}}, images...)
}

func (o *output) contents(head, ending string, limit int) (contents ai.Contents) {
	lines := []string{head}
	flush := func() {
		if text := strings.Join(lines, "\n"); text != "" {
			contents = append(contents, ai.TextContents(text)...)
		}
		lines = nil
	}
	for _, each := range o.shorten(o.labelled(), limit) {
		if lines = append(lines, each.text); each.image != nil {
			flush()
			contents = append(contents, *each.image)
		}
	}
	if ending != "" {
		lines = append(lines, ending)
	}
	flush()
	return contents
}

// save writes a temporary file where the tools can read it even if they are confined, and says where it is or why it is not.
func (o *output) save(extension string, data []byte) string {
	file, err := scratch.CreateIn(o.tools.OutputDir, "tau-codemode-*."+extension)
	if err == nil {
		_, err = file.Write(data)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return "not saved: " + err.Error()
	}
	return "saved in " + file.Name()
}
