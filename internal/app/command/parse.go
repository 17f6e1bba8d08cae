package command

import (
	"strings"
	"unicode"
)

// Parse splits "/name arguments". Text that starts with a path, such as /etc/hosts, is no command.
func Parse(input string) (name, arguments string, ok bool) {
	name, ok = strings.CutPrefix(input, "/")
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, arguments = name[:end], strings.TrimSpace(name[end:])
	}
	return name, arguments, ok && name != "" && !strings.ContainsAny(name, "/*")
}

// ParseShell reads "!command", or "!!command" for one that the model is not to see.
func ParseShell(input string) (script string, hidden, ok bool) {
	script, ok = strings.CutPrefix(input, "!")
	script, hidden = strings.CutPrefix(script, "!")
	script = strings.TrimSpace(script)
	return script, hidden, ok && script != ""
}
