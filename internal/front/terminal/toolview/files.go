package toolview

import (
	"cmp"
	"fmt"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
)

type fileArgs struct {
	Path string `json:"path"`
}

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

// read takes one line until it is expanded.
type read struct {
	base
	args readArgs
}

func (v read) Head(width int) []string {
	span, first := "", max(v.args.Offset, 1)
	if v.args.Limit > 0 {
		span = fmt.Sprintf(":%d-%d", first, first+v.args.Limit-1)
	} else if first > 1 {
		span = fmt.Sprintf(":%d-", first)
	}
	return text.Wrap(v.title("read")+" "+v.path(v.args.Path)+v.Muted(span), width)
}

func (v read) Body(width int) []string {
	switch {
	case v.call.Failed():
		return v.plainBody(width)
	case v.call.Expanded:
		return look.Spaced(v.code(v.call.output(), v.args.Path, Unlimited, width))
	}
	return nil
}

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// write shows the new content, or the diff if the file was there before.
type write struct {
	base
	args writeArgs
}

func (v write) Head(width int) []string {
	return text.Wrap(v.title("write")+" "+v.path(v.args.Path), width)
}

func (v write) Body(width int) []string {
	if v.call.Failed() {
		return v.plainBody(width)
	}
	if diff := v.diff(width); diff != nil {
		return look.Spaced(diff)
	}
	path := v.args.Path
	if v.call.Expanded && !v.call.ArgsComplete {
		path = "" // lexing the whole of a growing file for each frame would take quadratic time
	}
	return look.Spaced(v.code(v.args.Content, path, v.limit(headRows), width))
}

type edit struct {
	base
	args fileArgs
}

func (v edit) Head(width int) []string {
	return text.Wrap(v.title("edit")+" "+v.path(v.args.Path), width)
}

func (v edit) Body(width int) []string {
	if diff := v.diff(width); diff != nil && !v.call.Failed() {
		return look.Spaced(diff)
	}
	return v.plainBody(width)
}

type searchArgs struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path"`
	Glob    string `json:"glob"`
}

// search shows grep, find and ls.
type search struct {
	base
	args searchArgs
}

func (v search) Head(width int) []string {
	head := v.title(v.call.Name) + " "
	if v.args.Pattern != "" {
		head += v.Accent(text.OneLine(v.args.Pattern)) + v.Muted(" in ")
	}
	head += v.path(cmp.Or(v.args.Path, "."))
	if v.args.Glob != "" {
		head += v.Muted(" (" + text.OneLine(v.args.Glob) + ")")
	}
	return text.Wrap(head, width)
}

func (v search) Body(width int) []string { return v.plainBody(width) }
