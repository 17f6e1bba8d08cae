package permissiongate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknown stands in a word for what only the running shell knows, such as a variable.
const unknown = "\x00"

// maxNesting bounds scripts inside of scripts, and maxWrapped the words after a wrapper that may be its command.
const (
	maxNesting = 8
	maxWrapped = 12
)

// Rules are the user's additions to the built-in ones. Each is a command's words, in which * matches anything but a slash.
type Rules struct {
	// Ask matches the commands that have these words in this order, among any others.
	Ask []string `json:"ask"`
	// Allow matches the commands of exactly these words. It overrides everything else.
	Allow []string `json:"allow"`
}

// Danger completes the sentence "It …" for a script that needs the user's consent, and is empty for any other.
func (r Rules) Danger(script string) string { return reader{Rules: r}.script(script) }

type reader struct {
	Rules
	depth int
}

func (r reader) script(text string) (danger string) {
	if r.depth++; r.depth > maxNesting {
		return "nests scripts too deeply to be checked"
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ReplaceAll(text, unknown, "$_")), "")
	if err != nil {
		return "cannot be parsed, so it cannot be checked"
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok && danger == "" {
			danger = r.statement(statement)
		}
		return danger == ""
	})
	return danger
}

func (r reader) statement(statement *syntax.Stmt) string {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return ""
	}
	c := command{input: unknown}
	for _, word := range call.Args {
		c.words = append(c.words, literal(word.Parts))
	}
	for _, redirect := range statement.Redirs {
		switch target := literal(redirect.Word.Parts); {
		case redirect.Hdoc != nil:
			c.input = literal(redirect.Hdoc.Parts)
		case redirect.Op == syntax.WordHdoc:
			c.input = target
		case redirect.Op == syntax.RdrIn && !strings.Contains(target, unknown):
			c.input = "" // a script in a file is no more dangerous this way than by its name
		case redirect.Op != syntax.RdrIn && isDisk(target):
			return "writes to a disk directly"
		}
	}
	return r.command(c)
}

// literal returns a word as the shell would pass it on.
func literal(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(strings.NewReplacer(`\\`, `\`, "\\\n", "", `\`, "").Replace(part.Value))
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				b.WriteString(unknown)
			} else {
				b.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			b.WriteString(literal(part.Parts))
		default:
			b.WriteString(unknown)
		}
	}
	return b.String()
}

// command is a program with its arguments, and what it reads from its standard input.
type command struct {
	words []string
	input string
}

func (c command) name() string { return path.Base(c.words[0]) }

func (r reader) command(c command) string {
	switch {
	case len(c.words) == 0 || slices.ContainsFunc(r.Allow, c.is):
		return ""
	case strings.ContainsAny(c.name(), unknown+"{*?"):
		return "runs a program whose name is known only when it runs"
	}
	if i := slices.IndexFunc(r.Ask, c.has); i >= 0 {
		return "matches the rule “" + r.Ask[i] + "”"
	}
	return cmp.Or(builtInDanger(c), r.inner(c))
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
				if danger := r.command(command{words: arguments[i+1:]}); danger != "" {
					return danger
				}
			}
		}
	case "env", "command", "builtin", "exec", "nice", "ionice", "nohup", "setsid", "stdbuf", "time", "timeout", "xargs", "busybox", "flock", "watch":
		return r.wrapped(c)
	}
	return ""
}

// wrapped tries each word after a wrapper as the command, since only the wrapper knows which of them are its own.
func (r reader) wrapped(c command) string {
	if r.depth++; r.depth > maxNesting {
		return "nests commands too deeply to be checked"
	}
	if c.name() == "command" && c.hasOption("v", "") {
		return "" // it only looks the name up
	}
	for i := 1; i < min(len(c.words), maxWrapped); i++ {
		word := c.words[i]
		if strings.HasPrefix(word, "-") || strings.ContainsAny(word, "={") {
			continue
		}
		if danger := r.command(command{words: c.words[i:], input: c.input}); danger != "" {
			return danger
		}
		// These two take an operand before the command, and any may take a value after an option.
		if c.name() != "timeout" && c.name() != "flock" && !strings.HasPrefix(c.words[i-1], "-") {
			break
		}
	}
	return ""
}

// shell checks the script that a shell is given, unless that is a file.
func (r reader) shell(c command) string {
	operands := c.operands()
	switch {
	case c.hasOption("", "--version") || c.hasOption("", "--help") || c.hasOption("n", ""):
		return ""
	case c.hasOption("c", "") && len(operands) > 0:
		return r.script(operands[0])
	case len(operands) > 0 && operands[0] == unknown:
		return "runs a script that is known only when it runs"
	case len(operands) > 0 && operands[0] != "/dev/stdin" && !c.hasOption("s", ""):
		return ""
	case c.input == unknown:
		return "pipes into a shell"
	}
	return r.script(c.input)
}
