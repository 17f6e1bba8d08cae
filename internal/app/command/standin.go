package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/install"
	"github.com/tau/tau/internal/workspace/resource"
)

// An extra is a bundled extension as a user meets it while it is off.
type extra struct {
	name, effect    string
	commands, flags []string
}

func extras() []extra {
	return []extra{
		{"checkpoints", "From the next prompt on, it snapshots the project's files at every turn, so that changes can be shown and undone.", []string{"diff", "undo", "undo-restore"}, nil},
		{"plan-mode", "While you plan, it lets the model only read, until you accept its plan.", []string{"plan"}, []string{"plan"}},
		{"memory", "It gives the model a tool to keep notes between sessions.", []string{"memory"}, nil},
		{"until", "It keeps the model working until a command passes.", []string{"until"}, []string{"until-retries", "until-timeout"}},
		{"mcp", "It connects the MCP servers that an mcp.json names.", []string{"mcp"}, nil},
	}
}

// standIn returns the command for a name that a user may well try, though nothing
// has it: that of a bundled extension that is off, or of another agent's command.
func standIn(name string) (Command, bool) {
	x, isExtra := findExtra(func(x extra) bool { return slices.Contains(x.commands, name) })
	advice := pointer(name)
	run := func(e Env, ctx context.Context, argument string) (Result, error) {
		typed := strings.TrimSpace("/" + name + " " + argument)
		notRun := keepIfLong(typed, argument)
		// The front end looked while extensions may still have been loading, or before the session had started.
		if err := e.Session.AwaitExtensions(ctx); err != nil {
			return notRun, err
		}
		if !has(e.Session.Commands(), name) {
			if !isExtra {
				return Result{Message: advice, Editor: notRun.Editor}, nil
			}
			if err := e.turnOn(ctx, x, "/"+name); err != nil {
				return notRun, err
			}
			if !has(e.Session.Commands(), name) {
				return notRun, fmt.Errorf("%s is on, but offers no /%s in this session", x.name, name)
			}
		}
		ctx, end := e.busy(ctx, "/"+name)
		defer end()
		_, err := e.Session.Submit(ctx, harness.Input{Text: typed, Delivery: harness.Steer})
		return Result{}, err
	}
	return Command{Name: name, ArgumentHint: "[arguments]", Run: run}, isExtra || advice != ""
}

func findExtra(is func(extra) bool) (extra, bool) {
	all := extras()
	if i := slices.IndexFunc(all, is); i >= 0 {
		return all[i], true
	}
	return extra{}, false
}

func (x extra) isOff(wanted string) string {
	return fmt.Sprintf("%s belongs to the bundled extension %s, which is off", wanted, x.name)
}

func (x extra) howToTurnOn(wanted string) error {
	return fmt.Errorf("%s; add -e builtin:%s, or run tau config enable %[2]s", x.isOff(wanted), x.name)
}

// keepIfLong gives a command that did not run back to the user, if they typed more than its name.
func keepIfLong(typed, argument string) Result {
	if argument == "" {
		return Result{}
	}
	return Result{Editor: typed}
}

func has(commands []harness.Command, name string) bool {
	return slices.ContainsFunc(commands, func(c harness.Command) bool { return c.Name == name })
}

// OfferFlags offers to turn on the bundled extensions of those options of the command line that no loaded extension knows.
func (e Env) OfferFlags(ctx context.Context, given map[string]string) error {
	for flag := range given {
		x, isExtra := findExtra(func(x extra) bool { return slices.Contains(x.flags, flag) })
		if !isExtra || slices.ContainsFunc(e.Session.Flags(), func(f harness.Flag) bool { return f.Name == flag }) {
			continue
		}
		if err := e.require(ctx, x, "--"+flag); err != nil {
			return err
		}
	}
	return nil
}

// OfferCommands is like [Env.OfferFlags] for the commands among the messages of the command line.
func (e Env) OfferCommands(ctx context.Context, inputs []harness.Input) error {
	for _, input := range inputs {
		name, _, isCommand := Parse(input.Text)
		x, isExtra := findExtra(func(x extra) bool { return slices.Contains(x.commands, name) })
		if !isCommand || !isExtra || has(e.Session.Commands(), name) {
			continue
		}
		if err := e.require(ctx, x, "/"+name); err != nil {
			return err
		}
	}
	return nil
}

// require fails if the user leaves the extension off, since to go on without plan-mode would let the model write.
func (e Env) require(ctx context.Context, x extra, wanted string) error {
	err := e.turnOn(ctx, x, wanted)
	if errors.Is(err, harness.ErrCancelled) {
		return x.howToTurnOn(wanted)
	}
	return err
}

// ExplainFlag returns how to turn on the bundled extension that has an option, or nil if none has it.
func ExplainFlag(flag string) error {
	if x, isExtra := findExtra(func(x extra) bool { return slices.Contains(x.flags, flag) }); isExtra {
		return x.howToTurnOn("--" + flag)
	}
	return nil
}

// turnOn asks whether to turn an extension on for the sake of a command or flag, and loads it.
func (e Env) turnOn(ctx context.Context, x extra, wanted string) error {
	space := e.Session.Workspace()
	off := x.isOff(wanted)
	switch {
	case space.BuiltinEnabled(x.name):
		return nil
	case e.UI == nil:
		return x.howToTurnOn(wanted)
	case e.Session.Running():
		return fmt.Errorf("%s; it can be turned on when the run has ended", off)
	}
	chosen, err := e.ask(ctx, Question{Title: "Turn on " + x.name + "?", Text: off + ". " + x.effect, Choices: slices.Values([]Choice{
		{"now", "Turn it on", "until you quit"},
		{"always", "Turn it on for good", "tau config turns it off again"},
		{"no", "Leave it off", ""},
	})})
	if err != nil || chosen.Value == "no" {
		return harness.ErrCancelled
	}
	if chosen.Value == "always" {
		switches := install.Switches{Manager: &install.Manager{Cwd: space.Dir, AgentDir: space.AgentDir, Settings: space.Settings}}
		entry := resource.Entry{SourceInfo: resource.SourceInfo{Path: resource.BuiltinPrefix + x.name}, Kind: resource.Extensions}
		if err := switches.Set(entry, config.User, true); err != nil {
			e.UI.Tell("warning", "It is on for now, but that was not saved: "+err.Error())
		}
	}
	space.TurnOn(x.name) // also against a project's settings, and --no-extensions
	return e.Session.Reload(ctx)
}
