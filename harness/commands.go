package harness

import (
	"context"
	"fmt"
	"strings"
	"unicode"
)

// Commands returns what can follow a slash in an input: extensions' commands, then templates, then skills.
func (s *Session) Commands() []Command {
	commands := s.registry().namedCommands()
	resources := s.workspace().Resources()
	for _, t := range resources.Templates {
		commands = append(commands, Command{Name: t.Name, Description: t.Description, ArgumentHint: t.ArgumentHint, Kind: "prompt", Source: Source(t.SourceInfo)})
	}
	for _, skill := range resources.Skills {
		commands = append(commands, Command{Name: "skill:" + skill.Name, Description: skill.Description, Kind: "skill", Source: Source(skill.SourceInfo)})
	}
	return commands
}

// Shortcuts returns the keys that extensions have bound.
func (s *Session) Shortcuts() []Shortcut { return s.registry().shortcuts.all() }

// Flags returns the options that extensions have added to the command line.
func (s *Session) Flags() []Flag { return s.registry().flags.all() }

// namedCommands numbers the commands that share a name.
func (r *registry) namedCommands() []Command {
	commands := r.commands.all()
	total, seen := map[string]int{}, map[string]int{}
	for _, command := range commands {
		total[command.Name]++
	}
	for i, command := range commands {
		if seen[command.Name]++; total[command.Name] > 1 {
			commands[i].Name = fmt.Sprintf("%s:%d", command.Name, seen[command.Name])
		}
	}
	return commands
}

// commandIn finds the extension's command that an input invokes.
func (s *Session) commandIn(in Input) (command Command, arguments string, found bool) {
	name, slashed := strings.CutPrefix(in.Text, "/")
	if !slashed || in.Literal {
		return Command{}, "", false
	}
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, arguments = name[:end], strings.TrimLeftFunc(name[end:], unicode.IsSpace)
	}
	for _, command := range s.registry().namedCommands() {
		if command.Name == name {
			return command, arguments, true
		}
	}
	return Command{}, "", false
}

func (s *Session) runCommand(ctx context.Context, command Command, arguments string) {
	s.recorder.commands.put(command.Name, func(name string) bool { return name == command.Name })
	if err := protect(func() error { return command.Run(ctx, arguments) }); err != nil && ctx.Err() == nil {
		s.bus.publish(&ExtensionError{Path: command.Source.Path, Event: "command", Error: err.Error()})
	}
}
