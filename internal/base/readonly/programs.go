package readonly

import (
	"regexp"
	"slices"
	"strings"
)

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// alwaysReads reports whether a program has no argument with which it writes or runs another.
func alwaysReads(name string) bool {
	return among(name, `basename cat cd cmp column comm cut df diff dirname du echo egrep expand false fgrep fold grep head
		hexdump id jq ls md5sum nl nproc od paste pwd readlink realpath rev seq sha1sum sha256sum shasum stat strings
		tac tail tr true type uname wc which whoami`)
}

// readsWith judges the programs for which it depends on the arguments.
func readsWith(name string, args arguments) (reads, listed bool) {
	switch name {
	case "git":
		return gitReads(args), true
	case "find":
		return !args.hasPrefix("-delete -exec -ok -fprint -fls"), true
	case "fd", "fdfind":
		return !args.hasOption("xX", "--exec-batch"), true
	case "rg":
		return !args.hasOption("", "--pre --hostname-bin"), true
	case "sort":
		return !args.hasOption("o", "--output --compress-program"), true
	case "tree":
		return !args.hasOption("oR", ""), true
	case "file":
		return !args.hasOption("C", "--compile"), true
	case "uniq": // A second file is the output, and a pattern may be two.
		return len(args.operands()) <= 1 && !args.hasPattern(), true
	case "sed":
		return sedReads(args), true
	case "test", "[", "printf": // With -v, bash takes the next word for a variable, and evaluates its index.
		return !args.hasPrefix("-v"), true
	case "date":
		return !slices.ContainsFunc(args, func(arg string) bool { return arg != "-u" && !strings.HasPrefix(arg, "+") }), true
	case "command":
		return args.first() == "-v", true
	case "xargs":
		return xargsReads(args), true
	case "tau":
		return args.first() == "docs" || args.first() == "jobs" && (len(args) == 1 || among(args[1], "wait log")), true
	}
	return false, false
}

// sedReads accepts only scripts that print a range or substitute, since sed's language can write files and run commands.
func sedReads(args arguments) bool {
	const (
		address = `(\d+|\$|/([^/\\\[\n]|\\.|\[[^/\]\\\n]+\])*/)`
		field   = `([^/\\\[\n]|\\.|\[[^/\]\\\n]+\])*/`
		command = `\s*(` + address + `(,(` + address + `|\+\d+))?)?([pdq=]|s/` + field + field + `[gip\d]*)\s*`
	)
	operands := args.operands()
	return args.hasOnlyOptions("-n -E -r -nE -En") && len(operands) > 0 &&
		regexp.MustCompile(`^`+command+`(;`+command+`)*;?$`).MatchString(operands[0])
}

// xargsReads needs a program that reads with any arguments, since it cannot know those that xargs adds.
func xargsReads(args arguments) bool {
	for len(args) > 0 {
		switch arg := args[0]; {
		case among(arg, "-0 -r"):
			args = args[1:]
		case among(arg, "-n -P -d") && len(args) > 1:
			args = args[2:]
		case regexp.MustCompile(`^-[nP]\d+$`).MatchString(arg):
			args = args[1:]
		default:
			return alwaysReads(arg)
		}
	}
	return true
}

func gitReads(args arguments) bool {
	// Any other option of git's own, such as -c, can name a program to run.
	for among(args.first(), "-C -P --no-pager --no-optional-locks") {
		if args.first() == "-C" && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return false
	}
	name, rest := args[0], args[1:]
	if rest.hasOption("", "--output --ext-diff --help") {
		return false
	}
	switch name {
	case "grep":
		return !rest.hasOption("O", "--open-files-in-pager")
	case "branch", "tag":
		return listsRefs(name, rest)
	case "stash":
		return among(rest.first(), "list show")
	case "worktree":
		return rest.first() == "list"
	case "submodule":
		return rest.first() == "status"
	case "reflog":
		return len(rest.operands()) == 0 || among(rest.first(), "show -n")
	case "remote":
		return len(rest.operands()) == 0 || rest.first() == "get-url"
	case "config":
		return among(rest.first(), "--get --get-all --get-regexp --list -l") && rest[1:].hasOnlyOptions("--show-origin --local --global")
	}
	return among(name, `--version annotate blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files diff-index
		diff-tree for-each-ref log ls-files ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-branch
		show-ref status version`)
}

// listsRefs tells a listing of branches or tags from the making of one, which only needs a name.
func listsRefs(name string, args arguments) bool {
	filters, looks := "-l --list --contains --no-contains --merged --no-merged --points-at", " --sort --format --no-color"
	if name == "branch" {
		looks += " -a --all -r --remotes -v -vv -av -avv --verbose --show-current"
	} else {
		looks += " -n"
	}
	// An option that takes the next word could swallow the filter.
	swallows := slices.Contains(args, "--sort") || slices.Contains(args, "--format") || slices.Contains(args, "--")
	filtered := slices.ContainsFunc(args, func(arg string) bool { return among(optionName(arg), filters) })
	return args.hasOnlyOptions(filters+looks) && !swallows && (filtered || len(args.operands()) == 0)
}

// arguments are the words that follow a program's name.
type arguments []string

func (a arguments) first() string {
	if len(a) == 0 {
		return ""
	}
	return a[0]
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

func optionName(word string) string {
	name, _, _ := strings.Cut(word, "=")
	return name
}

// operands returns the words that are no options. After "--", none is.
func (a arguments) operands() []string {
	if end := slices.Index(a, "--"); end >= 0 {
		return append(a[:end].operands(), a[end+1:]...)
	}
	return slices.DeleteFunc(slices.Clone(a), isOption)
}

func (a arguments) hasPattern() bool { return strings.ContainsAny(strings.Join(a, ""), "*?[") }

func (a arguments) hasPrefix(prefixes string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool {
		return slices.ContainsFunc(a, func(arg string) bool { return strings.HasPrefix(arg, prefix) })
	})
}

// hasOption looks for one of the letters in a group such as -no, or for one of the long options, which may be cut short.
func (a arguments) hasOption(letters, longs string) bool {
	return slices.ContainsFunc(a, func(arg string) bool {
		if !strings.HasPrefix(arg, "--") {
			return isOption(arg) && strings.ContainsAny(arg, letters)
		}
		return arg != "--" && slices.ContainsFunc(strings.Fields(longs), func(long string) bool { return strings.HasPrefix(long, optionName(arg)) })
	})
}

func (a arguments) hasOnlyOptions(allowed string) bool {
	return !slices.ContainsFunc(a, func(arg string) bool { return isOption(arg) && !among(optionName(arg), allowed) })
}
