package main

import (
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/isolate/sandbox"
)

// flag is one option of the command line. The table drives parsing, help and shell completion.
type flag struct {
	long, short string
	value       string   // what help calls the value; empty for a switch, in brackets if optional
	choices     []string // the values, if they are fixed
	help        string
	set         func(value string)
}

type flagGroup struct {
	title string
	flags []flag
}

func (a *arguments) flagGroups() []flagGroup {
	return []flagGroup{
		{"Output", a.outputFlags()},
		{"Model", a.modelFlags()},
		{"Finishing", a.finishFlags()},
		{"Session", a.sessionFlags()},
		{"Tools", a.toolFlags()},
		{"Resources", a.resourceFlags()},
		{"Other", a.otherFlags()},
	}
}

func (a *arguments) flags() []flag {
	var flags []flag
	for _, group := range a.flagGroups() {
		flags = append(flags, group.flags...)
	}
	return flags
}

func on(target *bool) func(string)     { return func(string) { *target = true } }
func into(target *string) func(string) { return func(value string) { *target = value } }
func each(target *[]string) func(string) {
	return func(value string) { *target = append(*target, value) }
}

func commaList(target *[]string) func(string) {
	return func(value string) {
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				*target = append(*target, item)
			}
		}
	}
}

func (a *arguments) outputFlags() []flag {
	return []flag{
		{"print", "p", "", nil, "Answer the messages, print the last reply and exit", on(&a.print)},
		{"background", "", "", nil, "Work on the messages without a terminal; print the session's id and return", on(&a.background)},
		{"mode", "", "MODE", []string{"text", "json", "rpc"}, "Write text or JSON events, or serve JSON commands", into(&a.mode)},
		{"tui-mode", "", "MODE", []string{"fullscreen", "regular"}, "Take the whole terminal, or write into its scrollback", into(&a.tuiMode)},
		{"use-theme", "", "NAME", nil, "Use this theme for this run", into(&a.theme)},
		{"verbose", "", "", nil, "List what was loaded at start-up", on(&a.verbose)},
		{"export", "", "FILE|ID", nil, "Write a session as HTML, to the path that follows if any, and exit", into(&a.export)},
	}
}

func (a *arguments) modelFlags() []flag {
	o := &a.options
	var levels []string
	for _, level := range ai.ThinkingLevels() {
		levels = append(levels, string(level))
	}
	return []flag{
		{"model", "", "PATTERN", nil, "Use this model: an id or part of one, as [PROVIDER/]ID[:THINKING]", into(&o.Model)},
		{"provider", "", "NAME", nil, "Look for --model at this provider only", into(&a.provider)},
		{"api-key", "", "KEY", nil, "Use this key for that model's provider, without saving it", into(&o.APIKey)},
		{"thinking", "", "LEVEL", levels, "Set how much the model reasons", func(level string) { o.Thinking = ai.ThinkingLevel(level) }},
		{"models", "", "LIST", nil, "Cycle through the models that match these patterns", commaList(&o.Scope)},
		{"list-models", "", "[SEARCH]", nil, "List the models that you can use and exit", func(search string) { a.listModels = &search }},
	}
}

func (a *arguments) sessionFlags() []flag {
	s := &a.session
	return []flag{
		{"continue", "c", "", nil, "Continue this folder's latest session", on(&s.latest)},
		{"resume", "r", "", nil, "Choose a session to continue", on(&s.pick)},
		{"session", "", "FILE|ID", nil, "Continue this session", into(&s.open)},
		{"session-id", "", "ID", nil, "Continue this folder's session with this id, or start it", into(&s.id)},
		{"fork", "", "FILE|ID", nil, "Start from a copy of this session", into(&s.fork)},
		{"name", "n", "NAME", nil, "Name the session", func(name string) { a.name = &name }},
		{"worktree", "", "BRANCH", nil, "Work in a git worktree on this branch; both are made on first use", func(branch string) { a.worktree = &branch }},
		{"session-dir", "", "FOLDER", nil, "Keep sessions here", into(&a.options.SessionDir)},
		{"no-session", "", "", nil, "Store nothing", on(&a.options.Ephemeral)},
	}
}

func (a *arguments) toolFlags() []flag {
	t := &a.options.Select
	return []flag{
		{"tools", "t", "LIST", nil, "Allow only these tools, or change the defaults with +NAME and -NAME", func(list string) {
			t.Only = []string{} // the last list counts, so that it can narrow an alias
			commaList(&t.Only)(list)
		}},
		{"exclude-tools", "xt", "LIST", nil, "Leave these tools out", commaList(&t.Except)},
		{"no-builtin-tools", "nbt", "", nil, "Use extensions' tools only", on(&t.NoBuiltIn)},
		{"no-tools", "nt", "", nil, "Use no tools", on(&t.None)},
		{"sandbox", "", "", nil, "Confine tools and ! commands to the project", on(&a.options.Sandbox)},
		{sandbox.NetworkFlag, "", "", nil, "The same, with the network open", func(string) { a.options.Flags[sandbox.NetworkFlag] = "true" }},
		{"ssh", "", "HOST[:FOLDER]", nil, "Run them on another machine", a.forExtension("ssh")},
		{"docker", "", "NAME[:FOLDER]", nil, "Run them in a container", a.forExtension("docker")},
	}
}

// forExtension passes an option to the bundled extension that it turns on.
func (a *arguments) forExtension(name string) func(string) {
	return func(value string) { a.options.Flags[name] = value }
}

func (a *arguments) resourceFlags() []flag {
	r := &a.options.Resources
	return []flag{
		{"extension", "e", "PATH", nil, "Load an extension: a path, a package source or builtin:NAME", each(&r.Extensions)},
		{"no-extensions", "ne", "", nil, "Load no extensions but those of -e", on(&r.NoExtensions)},
		{"no-mcp", "", "", nil, "Connect to no MCP server", on(&a.options.NoMCP)},
		{"skill", "", "PATH", nil, "Load a skill or a folder of them", each(&r.Skills)},
		{"no-skills", "ns", "", nil, "Load no skills but those of --skill", on(&r.NoSkills)},
		{"prompt-template", "", "PATH", nil, "Load a prompt template or a folder of them", each(&r.Templates)},
		{"no-prompt-templates", "np", "", nil, "Load no templates but those of --prompt-template", on(&r.NoTemplates)},
		{"theme", "", "PATH", nil, "Load a theme or a folder of them", each(&r.Themes)},
		{"no-themes", "", "", nil, "Load no themes but those of --theme", on(&r.NoThemes)},
		{"no-context-files", "nc", "", nil, "Read no AGENTS.md or CLAUDE.md", on(&r.NoContextFiles)},
		{"system-prompt", "", "TEXT|FILE", nil, "Replace Tau's instructions to the model", into(&r.SystemPrompt)},
		{"append-system-prompt", "", "TEXT|FILE", nil, "Add to them", each(&r.AppendSystemPrompt)},
		{"approve", "a", "", nil, "Trust this project's .pi folder for this run", func(string) { a.options.Trust = new(true) }},
		{"no-approve", "na", "", nil, "Ignore it for this run", func(string) { a.options.Trust = new(false) }},
	}
}

func (a *arguments) otherFlags() []flag {
	return []flag{
		// takeAgentDir applies this one, for subcommands too.
		{"agent-dir", "", "FOLDER", nil, "Keep settings here, not in ~/.pi/agent", func(string) {}},
		{"offline", "", "", nil, "Install no missing packages, and connect to a model only to send", on(&a.options.Offline)},
		{"help", "h", "", nil, "Show this help", on(&a.help)},
		{"version", "v", "", nil, "Show the version", on(&a.version)},
	}
}
