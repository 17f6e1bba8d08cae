// Package readonly judges whether a shell script can only read. It knows a list
// of programs, and takes every other program and every doubtful piece of syntax
// for a write. It is policy and not a boundary: it trusts that a name such as
// grep means the usual program.
package readonly

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Check returns nil for a bash script that only reads, and otherwise says which part may not.
func Check(script string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return fmt.Errorf("it cannot be parsed: %w", err)
	}
	// The walk enters substitutions, pipes and loops, so each command is met wherever it stands.
	for node := range syntax.Preorder(file) {
		if err := checkNode(node); err != nil {
			return err
		}
	}
	return nil
}

func checkNode(node syntax.Node) error {
	switch node := node.(type) {
	case *syntax.CallExpr:
		return checkCall(node.Args)
	case *syntax.Redirect:
		return checkRedirect(node)
	case *syntax.Assign:
		if node.Name == nil || node.Index != nil || node.Array != nil {
			return errors.New("it sets an array")
		}
		return checkVariable(node.Name.Value)
	case *syntax.WordIter:
		return checkVariable(node.Name.Value)
	case *syntax.ParamExp:
		// Bash evaluates indexes, offsets and some operators as code, and the text may come from a file.
		if node.Excl || node.Index != nil || node.Slice != nil || node.Exp != nil && !isPlainOperator(node.Exp.Op) {
			return errors.New("it has an expansion that can run code")
		}
	case *syntax.Stmt:
		if node.Background {
			return errors.New("it leaves a command in the background")
		}
	case *syntax.File, *syntax.BinaryCmd, *syntax.Subshell, *syntax.Block, *syntax.IfClause, *syntax.ForClause, *syntax.Comment,
		*syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted, *syntax.CmdSubst, *syntax.ProcSubst:
	default:
		return errors.New("it has syntax that is not checked; use plain commands, pipes, if and for")
	}
	return nil
}

func isPlainOperator(op syntax.ParExpOperator) bool {
	return op != syntax.AssignUnset && op != syntax.AssignUnsetOrNull && op != syntax.OtherParamOps
}

// checkVariable refuses those that programs obey, such as PATH and GIT_EXTERNAL_DIFF. By custom they are in capitals.
func checkVariable(name string) error {
	if name == strings.ToLower(name) || slices.Contains([]string{"LANG", "LC_ALL", "TZ", "NO_COLOR"}, name) {
		return nil
	}
	return fmt.Errorf("it sets %s", name)
}

func checkRedirect(redirect *syntax.Redirect) error {
	if redirect.N != nil && strings.HasPrefix(redirect.N.Value, "{") {
		return errors.New("it opens a file into a variable")
	}
	target, known := literal(redirect.Word)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return nil
	case syntax.RdrIn:
		if known && (target == "/dev/null" || !strings.HasPrefix(target, "/dev/")) { // bash makes connections of some
			return nil
		}
		return errors.New("it takes input from what may be a device; give the file as an argument")
	case syntax.DplOut:
		if target == "1" || target == "2" {
			return nil
		}
	default:
	}
	if target == "/dev/null" {
		return nil
	}
	return errors.New("it redirects to a file")
}

func checkCall(args []*syntax.Word) error {
	if len(args) == 0 {
		return nil
	}
	words, allKnown := make([]string, len(args)), true
	for i, arg := range args {
		var known bool
		if words[i], known = literal(arg); !known && i == 0 {
			return errors.New("the name of a program in it is known only when it runs")
		}
		allKnown = allKnown && known
	}
	name := words[0]
	if alwaysReads(name) {
		return nil
	}
	switch reads, listed := readsWith(name, words[1:]); {
	case !listed:
		return fmt.Errorf("%s is not among the programs that are known only to read", name)
	case !allKnown:
		return fmt.Errorf("%s can also write, so its arguments must be written out, without variables, braces or a leading wildcard", name)
	case !reads:
		return fmt.Errorf("%s may change something with these arguments", name)
	}
	return nil
}

// literal returns a word as the shell would pass it on, if that is known now.
// A pattern counts as known unless it could match a file that is named like an option.
func literal(word *syntax.Word) (text string, known bool) {
	copied := *word // SplitBraces replaces the parts.
	syntax.SplitBraces(&copied)
	var b strings.Builder
	for _, part := range copied.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if wild := strings.IndexAny(part.Value, "*?["); wild >= 0 && part.Value != "[" && mayBeOption(b.String()+part.Value[:wild]) {
				return "", false
			}
			b.WriteString(strings.NewReplacer(`\\`, `\`, "\\\n", "", `\`, "").Replace(part.Value))
		case *syntax.SglQuoted:
			if part.Dollar {
				return "", false
			}
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			if slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool { _, plain := inner.(*syntax.Lit); return !plain }) {
				return "", false
			}
			b.WriteString(strings.NewReplacer(`\\`, `\`, "\\\n", "", `\"`, `"`, `\$`, "$", "\\`", "`").Replace((&syntax.Word{Parts: part.Parts}).Lit()))
		default:
			return "", false
		}
	}
	return b.String(), true
}

func mayBeOption(start string) bool {
	return start == "" || strings.HasPrefix(strings.TrimPrefix(start, `\`), "-")
}
