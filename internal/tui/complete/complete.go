// Package complete suggests slash commands, paths and @files to an editor.
package complete

import (
	"context"
	"strings"
	"unicode"

	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/fuzzy"
	"github.com/tau/tau/internal/tui/list"
)

// A Command is something to type after a slash.
type Command struct {
	Name, Description string
	// Hint shows the arguments, as in "<file>".
	Hint string
	// Arguments, if set, suggests replacements for all that follows the name.
	Arguments func(ctx context.Context, prefix string) []list.Item
}

// Provider is an [editor.Completer]. Its functions are called from other
// goroutines than the screen's.
type Provider struct {
	// Dir is the absolute folder that relative paths start from.
	Dir      string
	Commands func() []Command

	index index
}

// Triggers implements [editor.Completer].
func (*Provider) Triggers() string { return "@" }

// Suggest implements [editor.Completer].
func (p *Provider) Suggest(ctx context.Context, at editor.Draft, force bool) editor.Suggestions {
	before := at.Text[:at.Cursor]
	word := lastWord(before)
	if query, ok := strings.CutPrefix(word, "@"); ok {
		found, partial := p.mentions(ctx, strings.TrimPrefix(query, `"`))
		return editor.Suggestions{Items: found, Prefix: word, Partial: partial}
	}
	if line := strings.TrimLeft(before, " "); strings.HasPrefix(line, "/") && !strings.Contains(line, "\n") {
		if found := p.commands(ctx, line); len(found.Items) > 0 {
			return found
		}
	}
	if !force {
		return editor.Suggestions{}
	}
	return editor.Suggestions{Items: items(p.siblings(strings.TrimPrefix(word, `"`)), ""), Prefix: word}
}

// lastWord returns the path being typed. An open quote makes spaces part of it.
func lastWord(before string) string {
	line := before[strings.LastIndexByte(before, '\n')+1:]
	end := len(line)
	if strings.Count(line, `"`)%2 == 1 {
		end = strings.LastIndexByte(line, '"')
	}
	start := len(strings.TrimRightFunc(line[:end], func(r rune) bool { return !unicode.IsSpace(r) && r != '=' }))
	return strings.TrimLeft(line[start:], "([{'`")
}

func (p *Provider) commands(ctx context.Context, line string) (found editor.Suggestions) {
	if p.Commands == nil {
		return found
	}
	name, arguments, hasArguments := strings.Cut(line[1:], " ")
	if hasArguments {
		for _, command := range p.Commands() {
			if command.Name == name && command.Arguments != nil {
				return editor.Suggestions{Items: command.Arguments(ctx, arguments), Prefix: arguments}
			}
		}
		return found
	}
	if strings.Contains(name, "/") { // an absolute path
		return found
	}
	for _, command := range fuzzy.Filter(p.Commands(), name, func(c Command) string { return c.Name }) {
		description := strings.TrimSpace(command.Hint + "  " + command.Description)
		found.Items = append(found.Items, list.Item{Value: command.Name, Label: command.Name, Description: description})
	}
	found.Prefix = line
	return found
}

// Apply implements [editor.Completer].
func (*Provider) Apply(_ context.Context, at editor.Draft, item list.Item, prefix string) editor.Draft {
	before, after := strings.TrimSuffix(at.Text[:at.Cursor], prefix), at.Text[at.Cursor:]
	value := item.Value
	if strings.HasSuffix(value, `"`) {
		after = strings.TrimPrefix(after, `"`)
	}
	switch {
	case strings.TrimSpace(before) == "" && strings.HasPrefix(prefix, "/") && !strings.Contains(value, "/"):
		value = "/" + value + " "
	case strings.HasSuffix(value, `/"`): // Stay inside the quotes, to go on typing.
		value, after = strings.TrimSuffix(value, `"`), `"`+after
	case strings.HasPrefix(value, "@") && !strings.HasSuffix(value, "/"):
		value += " "
	}
	return editor.Draft{Text: before + value + after, Cursor: len(before) + len(value)}
}
