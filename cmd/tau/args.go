package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	action "github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/typo"
)

// arguments is a parsed command line for a session.
type arguments struct {
	options app.Options
	session sessionChoice
	budget  budgetArguments

	mode, tuiMode, theme, export, provider string
	print, verbose, help, version          bool
	listModels, name, worktree             *string

	files []string // from @FILE
	words []word

	background bool
	// setUp holds the options that shape the session, each with its value.
	setUp [][]string
}

// word is an argument that is not an option.
type word struct {
	text string
	// after names the extension's flag in front of it. Until extensions are
	// loaded, nobody knows whether the word is that flag's value or a message.
	after string
}

func parseArguments(argv []string) (*arguments, error) {
	a := new(arguments)
	a.options.Flags = map[string]string{}
	flags := a.flags()
	for len(argv) > 0 {
		argument := argv[0]
		argv = argv[1:]
		var err error
		switch {
		case argument == "--":
			for _, rest := range argv {
				a.addWord(rest)
			}
			argv = nil
		case isOption(argument):
			rest := argv
			if argv, err = a.parseOption(flags, argument, rest); err == nil {
				a.noteSetUp(flags, append([]string{argument}, rest[:len(rest)-len(argv)]...))
			}
		default:
			a.addWord(argument)
		}
		if err != nil {
			return nil, err
		}
	}
	a.anchorPaths()
	return a, a.check()
}

// anchorPaths makes paths start from where the user typed them. The session may work in another
// folder, where the same path would be missing, or be code that the user has not trusted.
func (a *arguments) anchorPaths() {
	r := &a.options.Resources
	for _, paths := range []*[]string{&r.Extensions, &r.Skills, &r.Templates, &r.Themes} {
		*paths = app.AbsoluteSources(*paths)
	}
	r.SystemPrompt = absoluteIfFile(r.SystemPrompt)
	for i, value := range r.AppendSystemPrompt {
		r.AppendSystemPrompt[i] = absoluteIfFile(value)
	}
}

func absoluteIfFile(textOrPath string) string {
	if fspath.IsDir(textOrPath) {
		return textOrPath
	}
	return app.AbsoluteSources([]string{textOrPath})[0]
}

// isOption tells options from messages such as "- first item" and "---".
func isOption(argument string) bool {
	name, _, _ := strings.Cut(argument, "=")
	return len(name) > 1 && name[0] == '-' && !strings.HasPrefix(name, "---") && !strings.ContainsAny(name, " \n")
}

func (a *arguments) addWord(argument string) {
	if path, ok := strings.CutPrefix(argument, "@"); ok && path != "" {
		a.files = append(a.files, path)
	} else {
		a.words = append(a.words, word{text: argument})
	}
}

// parseOption applies one option and returns the arguments that it did not use.
func (a *arguments) parseOption(flags []flag, option string, rest []string) ([]string, error) {
	name, value, attached := strings.Cut(option, "=")
	name, long := strings.CutPrefix(name, "--")
	if _, known := findFlag(flags, option); known || !long {
		return applyFlag(flags, option, rest)
	}
	if !attached && startsWithValue(rest) {
		value, rest = rest[0], rest[1:]
		a.words = append(a.words, word{text: value, after: name})
	} else if !attached {
		value = "true"
	}
	a.options.Flags[name] = value
	return rest, nil
}

// parseOptions applies a subcommand's options, wherever they stand before "--",
// and returns the other arguments.
func parseOptions(argv []string, flags ...flag) (words []string, err error) {
	for len(argv) > 0 && err == nil {
		switch argument := argv[0]; {
		case argument == "--":
			return append(words, argv[1:]...), nil
		case isOption(argument):
			argv, err = applyFlag(flags, argument, argv[1:])
		default:
			words, argv = append(words, argument), argv[1:]
		}
	}
	return words, err
}

func findFlag(flags []flag, option string) (flag, bool) {
	name, _, _ := strings.Cut(option, "=")
	if i := slices.IndexFunc(flags, func(f flag) bool { return name == "--"+f.long || name == "-"+f.short }); i >= 0 {
		return flags[i], true
	}
	return flag{}, false
}

func startsWithValue(args []string) bool {
	return len(args) > 0 && !isOption(args[0]) && !strings.HasPrefix(args[0], "@")
}

// applyFlag sets the flag that an option names, and returns the arguments that it did not use.
func applyFlag(flags []flag, option string, rest []string) ([]string, error) {
	name, value, attached := strings.Cut(option, "=")
	f, known := findFlag(flags, option)
	switch required := f.value != "" && !strings.HasPrefix(f.value, "["); {
	case !known:
		return nil, unknownOption(name, flags)
	case attached && f.value == "":
		return nil, fmt.Errorf("%s takes no value", name)
	case attached:
	case required && len(rest) == 0:
		return nil, fmt.Errorf("%s needs a value: %s", name, f.value)
	case required, f.value != "" && startsWithValue(rest):
		value, rest = rest[0], rest[1:]
	}
	if f.choices != nil && !slices.Contains(f.choices, value) {
		return nil, fmt.Errorf("%s must be one of %s, not %q", name, strings.Join(f.choices, ", "), value)
	}
	f.set(value)
	return rest, nil
}

func unknownOption(name string, known []flag) error {
	var names []string
	for _, f := range known {
		names = append(names, "--"+f.long)
	}
	return fmt.Errorf("unknown option %s%s; --help lists them", name, typo.Hint(name, names))
}

func (a *arguments) check() error {
	o := &a.options
	switch {
	case a.provider != "" && o.Model == "":
		return errors.New("--provider needs --model")
	case o.APIKey != "" && o.Model == "" && len(o.Scope) == 0:
		return errors.New("--api-key needs --model or --models, to know whose key it is")
	case a.name != nil && strings.TrimSpace(*a.name) == "":
		return errors.New("--name needs a name that is not blank")
	case a.mode == "rpc" && len(a.files) > 0:
		return errors.New("--mode rpc takes no @FILE; send the text in a prompt command")
	}
	for _, name := range []string{"ssh", "docker"} {
		if target, given := o.Flags[name]; given && (target == "" || isOption(target)) {
			return fmt.Errorf("--%s needs the name of where to run the tools", name)
		}
	}
	if only := o.Select.Only; only != nil && len(only) == 0 {
		o.Select.None = true // as from a script's empty variable, which must not allow everything
	}
	if a.provider != "" && !strings.HasPrefix(o.Model, a.provider+"/") {
		o.Model = a.provider + "/" + o.Model
	}
	return errors.Join(a.checkFinish(), a.session.check(o.Ephemeral))
}

// messages returns the user's messages, given the flags that extensions registered.
func (a *arguments) messages(registered []harness.Flag) ([]string, error) {
	boolean := map[string]bool{}
	flags := a.flags()
	for _, f := range registered {
		boolean[f.Name], flags = f.Boolean, append(flags, flag{long: f.Name})
	}
	for name := range a.options.Flags {
		if _, known := boolean[name]; !known {
			return nil, cmp.Or(action.ExplainFlag(name), unknownOption("--"+name, flags))
		}
	}
	var messages []string
	for _, w := range a.words {
		if w.after == "" || boolean[w.after] && w.text != "true" && w.text != "false" {
			messages = append(messages, w.text)
		}
	}
	return messages, nil
}
