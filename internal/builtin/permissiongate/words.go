package permissiongate

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands in a word for what only the running shell knows, such as a variable.
	unknown = "\x00"
	// pipe is the word that <(command) becomes.
	pipe = "/dev/fd/" + unknown
)

// variables holds the values that a script gives its variables, as in PY=.venv/bin/python.
type variables map[string]string

// variablesOf counts a variable as unknown if it gets more than one value, since branches and loops are not followed.
func variablesOf(file *syntax.File) variables {
	v := variables{}
	set := func(name *syntax.Lit, value string) {
		if old, isSet := v[name.Value]; isSet && old != value {
			value = unknown
		}
		v[name.Value] = value
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.WordIter:
			set(node.Name, unknown)
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil && !node.Append && node.Index == nil {
				set(node.Name, variables{}.text(node.Value.Parts, ""))
			} else if node.Name != nil && !node.Naked {
				set(node.Name, unknown)
			}
		}
	}
	return v
}

// fields returns the arguments that a word becomes.
func (v variables) fields(word *syntax.Word) []string {
	text := v.text(word.Parts, "")
	splits := func(part syntax.WordPart) bool {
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
		case *syntax.ProcSubst:
			b.WriteString(pipe)
		default:
			b.WriteString(unknown)
		}
	}
	return b.String()
}

func (v variables) value(use *syntax.ParamExp) string {
	if use.Param == nil || use.Excl || use.Length || use.Index != nil || use.Slice != nil || use.Repl != nil || use.Exp != nil {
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
