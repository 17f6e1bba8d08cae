package permissiongate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxNesting bounds scripts inside of scripts, and commands inside of commands.
const maxNesting = 8

// The dangers of what cannot be checked.
const (
	unparsable     = "cannot be parsed, so it cannot be checked"
	unknownProgram = "runs a program whose name is known only when it runs"
)

// Rules are the user's additions to the built-in ones. Each is a command's words, in which * matches anything but a slash.
type Rules struct {
	// Ask matches the commands that have these words in this order, among any others.
	Ask []string `json:"ask"`
	// Allow matches the commands of exactly these words. It overrides everything else.
	Allow []string `json:"allow"`

	// isTracked, if set, reports whether git would take a word for a path and not for a branch.
	isTracked func(word string) (tracked, isBranch bool)
}

// Danger completes the sentence "It …" for a script that needs the user's consent, and is
// empty for any other. culprit is the part of the script that it is about.
func (r Rules) Danger(script string) (danger, culprit string) { return reader{Rules: r}.find(script) }

type reader struct {
	Rules
	depth int
}

func (r reader) find(script string) (danger, culprit string) {
	if r.depth++; r.depth > maxNesting {
		return "nests scripts too deeply to be checked", script
	}
	script = strings.ReplaceAll(script, unknown, "$_")
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return unparsable, script
	}
	assigned := assignmentsOf(file)
	for node := range syntax.Preorder(file) {
		if statement, ok := node.(*syntax.Stmt); ok {
			for _, known := range assigned.readings(wordsOf(statement)) {
				if danger := r.statement(statement, known); danger != "" {
					return danger, linesOf(script, statement)
				}
			}
		}
	}
	return "", ""
}

func wordsOf(statement *syntax.Stmt) (words []*syntax.Word) {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		words = slices.Clone(call.Args)
	}
	for _, redirect := range statement.Redirs {
		if words = append(words, redirect.Word); redirect.Hdoc != nil {
			words = append(words, redirect.Hdoc)
		}
	}
	return words
}

// linesOf returns the whole lines that a statement is on.
func linesOf(script string, statement *syntax.Stmt) string {
	lines := strings.Split(script, "\n")
	last := min(int(statement.End().Line()), len(lines))
	return strings.Join(lines[max(min(int(statement.Pos().Line()), last)-1, 0):last], "\n")
}

func (r reader) script(text string) string {
	danger, _ := r.find(text)
	return danger
}

func (r reader) statement(statement *syntax.Stmt, known variables) string {
	c := command{input: unknown}
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			c.words = append(c.words, known.fields(word)...)
		}
	}
	for _, redirect := range statement.Redirs {
		switch target := known.text(redirect.Word.Parts, ""); {
		case redirect.Hdoc != nil:
			c.input = known.document(redirect)
		case redirect.Op == syntax.WordHdoc:
			c.input = target
		case redirect.Op == syntax.RdrIn && target != pipe:
			c.input = "" // a script in a file is no more dangerous this way than by its name
		case redirect.Op != syntax.RdrIn && isDisk(target):
			return "writes to a disk directly"
		}
	}
	return r.command(c)
}

// command is a program with its arguments, and what it reads from its standard input.
type command struct {
	words []string
	input string
	bulk  bool // it runs for each file that find or xargs gives it
}

func (c command) name() string { return path.Base(c.words[0]) }

// isScript reports whether the program is a file of the project's, as in a loop over tests/*.sh. Those are not checked, whatever their names.
func (c command) isScript() bool {
	folder, _, found := strings.Cut(c.words[0], "/")
	return found && folder != "" && !strings.ContainsAny(folder, unknown+"~{") || strings.HasSuffix(c.words[0], ".sh")
}

func (c command) asksForVersion() bool {
	return len(c.words) == 2 && slices.Contains([]string{"--version", "-version", "version", "-V", "--help"}, c.words[1])
}

func (r reader) command(c command) string {
	switch {
	case len(c.words) == 0 || slices.ContainsFunc(r.Allow, c.is):
		return ""
	case strings.ContainsAny(c.name(), unknown+"{*?") && !c.isScript() && !c.asksForVersion():
		return unknownProgram
	}
	if i := slices.IndexFunc(r.Ask, c.has); i >= 0 {
		return "matches the rule “" + r.Ask[i] + "”"
	}
	return cmp.Or(r.builtInDanger(c), r.inner(c))
}

// inner checks what a command runs in its turn.
func (r reader) inner(c command) string {
	arguments := c.words[1:]
	switch c.name() {
	case "sh", "bash", "zsh", "dash", "ksh", "fish", "source", ".":
		return r.shell(c)
	case "eval", "trap":
		return r.script(strings.Join(arguments, " "))
	case "find":
		for i, word := range arguments {
			if slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, word) {
				if danger := r.nested(command{words: arguments[i+1:], bulk: true}); danger != "" {
					return danger
				}
			}
		}
	case "git":
		if at := slices.Index(arguments, "foreach"); at > 0 && c.has("git submodule foreach") {
			return r.script(strings.Join(command{words: arguments[at:]}.unwrap("", 0).words, " "))
		}
	case "tau":
		if len(arguments) > 3 && arguments[0] == "jobs" && arguments[1] == "send" {
			return r.sent(strings.Join(arguments[3:], " "))
		}
	case "watch":
		return r.script(strings.Join(c.unwrap("-n --interval", 0).words, " "))
	}
	return r.nested(c.wrapped())
}

// sent checks a line for a job, which may be a shell or any other program. So
// text that is no whole script is no danger in itself, but its parts may be.
func (r reader) sent(text string) string {
	if strings.HasPrefix(text, unknown) {
		return "sends a job text that is known only when it runs"
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(";&\n({", r) })
	for _, part := range append(parts, text) {
		for _, keyword := range []string{"do ", "then ", "else "} {
			part = strings.TrimPrefix(strings.TrimSpace(part), keyword)
		}
		if danger := r.script(part); danger != "" && danger != unparsable && danger != unknownProgram {
			return danger
		}
	}
	return ""
}

func (r reader) nested(c command) string {
	if r.depth++; r.depth > maxNesting && len(c.words) > 0 {
		return "nests commands too deeply to be checked"
	}
	return r.command(c)
}

// wrapped returns the command that a program such as timeout is given to run. It has no words if there is none.
func (c command) wrapped() command {
	switch c.name() {
	case "builtin", "nohup", "setsid", "busybox":
		return c.unwrap("", 0)
	case "command":
		if len(c.words) > 1 && !strings.EqualFold(c.words[1], "-v") { // which only looks the name up
			return c.unwrap("", 0)
		}
	case "env", "exec":
		return c.unwrap("-u -C -a --unset --chdir", 0)
	case "nice", "ionice":
		return c.unwrap("-n -c --adjustment --class", 0)
	case "stdbuf", "time":
		return c.unwrap("-i -o -e -f --output --format", 0)
	case "timeout", "flock":
		return c.unwrap("-s -k -w -E --signal --kill-after --timeout", 1)
	case "npx", "bunx":
		return c.unwrap("-p --package", 0)
	case "xargs", "parallel":
		c.bulk, c.input = true, ""
		return c.unwrap("-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --jobs", 0)
	}
	return command{}
}

// unwrap drops a program's name, options, assignments and own operands. valued lists the options that take the next word.
func (c command) unwrap(valued string, operands int) command {
	for c.words = c.words[1:]; len(c.words) > 0; c.words = c.words[1:] {
		switch word := c.words[0]; {
		case len(c.words) > 1 && slices.Contains(strings.Fields(valued), word):
			c.words = c.words[1:]
		case strings.HasPrefix(word, "-") || strings.Contains(word, "="):
		case operands > 0:
			operands--
		default:
			return c
		}
	}
	return c
}

// shell checks the script that a shell is given, unless that is a file.
func (r reader) shell(c command) string {
	operands := c.operands()
	switch {
	case c.hasOption("", "--version") || c.hasOption("", "--help") || c.hasOption("n", ""):
		return ""
	case c.hasOption("c", "") && len(operands) > 0:
		return r.script(operands[0])
	case len(operands) > 0 && operands[0] == pipe:
		return "pipes into a shell"
	case len(operands) > 0 && operands[0] != "/dev/stdin" && !c.hasOption("s", ""):
		return ""
	case c.input == unknown:
		return "pipes into a shell"
	}
	return r.script(c.input)
}
