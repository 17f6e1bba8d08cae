package permissiongate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands in a word for what only the running shell knows, such as a variable.
	unknown = "\x00"
	// pipe is the word that <(command) becomes.
	pipe = "/dev/fd/" + unknown
	// listed is the unknown that may be any number of files, as $(find .) is.
	listed = unknown + "\x01"
	// maxReadings bounds the combinations of values with which one statement is checked.
	maxReadings = 256
	// maxValue bounds a value, which could otherwise double with each assignment.
	maxValue = 4096
)

// variables gives each variable one value.
type variables map[string]string

// assignments holds all the values that a script gives its variables, as in PY=.venv/bin/python
// or in a loop. Branches are not followed, so any of them may apply anywhere.
type assignments map[string][]string

func assignmentsOf(file *syntax.File) assignments {
	a := assignments{}
	add := func(name string, words ...*syntax.Word) {
		for _, word := range words {
			for _, reading := range a.readings([]*syntax.Word{word}) {
				if value := reading.text(word.Parts, ""); len(a[name]) <= maxReadings && len(value) <= maxValue {
					a[name] = append(a[name], value)
				} else if a[name] = append(a[name], listed); len(a[name]) > maxReadings {
					break
				}
			}
		}
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.WordIter:
			add(node.Name.Value, node.Items...)
		case *syntax.CallExpr:
			a.addRead(node.Args)
		case *syntax.Assign:
			switch {
			case node.Name == nil || node.Naked:
			case node.Array != nil:
				// An array is used element by element, or whole as a command.
				var whole []string
				for _, element := range node.Array.Elems {
					if element.Value != nil {
						add(node.Name.Value, element.Value)
						whole = append(whole, variables{}.text(element.Value.Parts, ""))
					}
				}
				a[node.Name.Value] = append(a[node.Name.Value], strings.Join(whole, " "))
			case node.Value != nil && !node.Append:
				add(node.Name.Value, node.Value)
			default:
				a[node.Name.Value] = append(a[node.Name.Value], unknown)
			}
		}
	}
	return a
}

// addRead notes the variables that a command such as read fills with lines.
func (a assignments) addRead(args []*syntax.Word) {
	if len(args) > 0 && slices.Contains([]string{"read", "mapfile", "readarray"}, args[0].Lit()) {
		for _, arg := range args[1:] {
			a[arg.Lit()] = append(a[arg.Lit()], listed)
		}
	}
}

// readings returns each combination of values for the variables in some words.
func (a assignments) readings(words []*syntax.Word) []variables {
	readings := []variables{{}}
	for _, name := range namesIn(words...) {
		values := a[name]
		if len(values)*len(readings) > maxReadings {
			values = []string{listed}
		}
		var more []variables
		for _, value := range values {
			for _, reading := range readings {
				more = append(more, maps.Clone(reading))
				more[len(more)-1][name] = value
			}
		}
		if len(more) > 0 {
			readings = more
		}
	}
	return readings
}

// namesIn returns the variables that words use.
func namesIn(words ...*syntax.Word) []string {
	var names []string
	for _, word := range words {
		for node := range syntax.Preorder(word) {
			if use, ok := node.(*syntax.ParamExp); ok && use.Param != nil {
				names = append(names, use.Param.Value)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// lists reports whether a command substitution runs a program that lists files.
func lists(substitution *syntax.CmdSubst) bool {
	return slices.ContainsFunc(substitution.Stmts, func(statement *syntax.Stmt) bool {
		for pipeline, ok := statement.Cmd.(*syntax.BinaryCmd); ok; pipeline, ok = statement.Cmd.(*syntax.BinaryCmd) {
			if statement = pipeline.Y; pipeline.Op == syntax.Pipe {
				statement = pipeline.X
			}
		}
		call, ok := statement.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return false
		}
		if call.Args[0].Lit() == "git" {
			return slices.ContainsFunc(call.Args, func(arg *syntax.Word) bool {
				return slices.Contains([]string{"ls-files", "ls-tree", "diff", "status", "grep"}, arg.Lit())
			})
		}
		return slices.Contains([]string{"find", "fd", "fdfind", "ls", "grep", "rg", "ag", "locate", "cat"}, path.Base(call.Args[0].Lit()))
	})
}

// fields returns the arguments that a word becomes.
func (v variables) fields(word *syntax.Word) []string {
	text := v.text(word.Parts, "")
	splits := func(part syntax.WordPart) bool {
		if quoted, ok := part.(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
			use, ok := quoted.Parts[0].(*syntax.ParamExp)
			return ok && use.Index != nil
		}
		use, unquoted := part.(*syntax.ParamExp)
		return unquoted && strings.ContainsAny(v.value(use), " \t\n")
	}
	if slices.ContainsFunc(word.Parts, splits) {
		return strings.Fields(text)
	}
	return []string{text}
}

// text returns a word as the shell would pass it on. A backslash is dropped
// before the characters in escapable, or before all if that is empty.
func (v variables) text(parts []syntax.WordPart, escapable string) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(part.Value, escapable))
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				b.WriteString(unknown)
			} else {
				b.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			b.WriteString(v.text(part.Parts, "$`\"\\\n"))
		case *syntax.ParamExp:
			b.WriteString(v.value(part))
		case *syntax.CmdSubst:
			b.WriteString(map[bool]string{true: listed, false: unknown}[lists(part)])
		case *syntax.ProcSubst:
			b.WriteString(pipe)
		default:
			b.WriteString(unknown)
		}
	}
	return b.String()
}

func (v variables) value(use *syntax.ParamExp) string {
	if use.Param == nil || use.Excl || use.Length || use.Slice != nil || use.Repl != nil || use.Exp != nil {
		return unknown
	}
	return cmp.Or(v[use.Param.Value], unknown)
}

// document returns the text of a here-document. With a quoted delimiter it is as it stands.
func (v variables) document(redirect *syntax.Redirect) string {
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return redirect.Hdoc.Lit()
	}
	return v.text(redirect.Hdoc.Parts, "$`\\\n")
}

func unescape(text, escapable string) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		b.WriteByte(text[i])
	}
	return b.String()
}
