package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

func completionCommand() command {
	return command{name: "completion", summary: "Print a script that completes tau in bash, zsh or fish", run: printCompletion, usage: `
Usage: tau completion bash|zsh|fish

Prints a script that completes commands and options. To load it in every shell:

  bash  add to ~/.bashrc:  source <(tau completion bash)
  zsh   add to ~/.zshrc, after compinit:  source <(tau completion zsh)
  fish  tau completion fish > ~/.config/fish/completions/tau.fish`}
}

func printCompletion(_ context.Context, args []string) error {
	switch strings.Join(args, " ") {
	case "bash":
		fmt.Print(bashCompletion())
	case "zsh":
		fmt.Print("autoload -U bashcompinit && bashcompinit\n" + bashCompletion())
	case "fish":
		fmt.Print(fishCompletion())
	default:
		return errors.New("name the shell: bash, zsh or fish")
	}
	return nil
}

func listedCommands() []command {
	var listed []command
	for _, c := range commands() {
		if c.summary != "" {
			listed = append(listed, c)
		}
	}
	return listed
}

// options returns the long options that a command's usage names.
func (c command) options() []string {
	var options []string
	for word := range strings.FieldsFuncSeq(c.usage, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') }) {
		if len(word) > len("--") && strings.HasPrefix(word, "--") {
			options = append(options, word)
		}
	}
	slices.Sort(options)
	return slices.Compact(options)
}

// firstWords returns what may follow a command's name: the subcommands that its usage names, or the manual's topics.
func (c command) firstWords() []string {
	if c.name == "docs" {
		return append(pageTopics(), apiTopic)
	}
	var words []string
	for _, match := range regexp.MustCompile(`(?m)^(?:Usage:)? +tau `+c.name+` ([a-z|-]+)`).FindAllStringSubmatch(c.usage, -1) {
		words = append(words, strings.Split(match[1], "|")...)
	}
	return slices.Compact(words)
}

func bashCompletion() string {
	var options, names []string
	var byPrevious, byCommand strings.Builder
	for _, f := range new(arguments).flags() {
		options = append(options, "--"+f.long)
		if f.choices != nil {
			fmt.Fprintf(&byPrevious, "    --%s) words='%s' ;;\n", f.long, strings.Join(f.choices, " "))
		}
	}
	for _, c := range listedCommands() {
		names = append(names, c.name)
		fmt.Fprintf(&byCommand, "    %s) options='--help %s' first='%s' ;;\n", c.name, strings.Join(c.options(), " "), strings.Join(c.firstWords(), " "))
	}
	return fmt.Sprintf(`_tau() {
  local word=${COMP_WORDS[COMP_CWORD]} words= first= options='%s'
  [ "$COMP_CWORD" = 1 ] && words='%s'
  case ${COMP_WORDS[1]} in
%s  esac
  [ "$COMP_CWORD" = 2 ] && words=$first
  case ${COMP_WORDS[COMP_CWORD-1]} in
%s  esac
  [[ $word == -* ]] && words=$options
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _tau tau
`, strings.Join(options, " "), strings.Join(names, " "), &byCommand, &byPrevious)
}

func fishCompletion() string {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	var script strings.Builder
	for _, c := range listedCommands() {
		fmt.Fprintf(&script, "complete -c tau -n __fish_use_subcommand -a %s -d '%s'\n", c.name, quote(c.summary))
		if words := strings.Join(c.firstWords(), " "); words != "" {
			fmt.Fprintf(&script, "complete -c tau -n '__fish_seen_subcommand_from %s; and __fish_is_nth_token 2' -f -a '%s'\n", c.name, words)
		}
		for _, option := range c.options() {
			fmt.Fprintf(&script, "complete -c tau -n '__fish_seen_subcommand_from %s' -l %s\n", c.name, option[len("--"):])
		}
	}
	for _, f := range new(arguments).flags() {
		fmt.Fprintf(&script, "complete -c tau -l %s -d '%s'", f.long, quote(f.help))
		if f.short != "" {
			script.WriteString(" -o " + f.short)
		}
		if f.choices != nil {
			fmt.Fprintf(&script, " -x -a '%s'", strings.Join(f.choices, " "))
		} else if f.value != "" {
			script.WriteString(" -r")
		}
		script.WriteString("\n")
	}
	return script.String()
}
