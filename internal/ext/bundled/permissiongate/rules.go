package permissiongate

import (
	"path"
	"slices"
	"strings"
)

func (r Rules) builtInDanger(c command) string {
	switch name := c.name(); {
	case name == "rm" && c.hasOption("rR", "--recursive"), name == "rimraf":
		return "deletes folders with all that is in them"
	case name == "find" && slices.Contains(c.words, "-delete"), (name == "rm" || name == "unlink") && c.takesMany(), name == "rsync" && c.hasPrefix("--del"), name == "shred":
		return "deletes files in bulk or for good"
	case name == "sudo" || name == "doas" || name == "su":
		return "runs as another user"
	case (name == "chmod" || name == "chown") && c.hasOption("R", "--recursive"):
		return "changes the rights of a whole folder"
	case strings.HasPrefix(name, "mkfs") || name == "dd" && slices.ContainsFunc(c.words, isDiskOutput):
		return "writes to a disk directly"
	case name == "git":
		return r.gitDanger(c)
	case slices.Contains([]string{"python", "node", "perl", "ruby", "php"}, strings.TrimRight(name, "0123456789.")) && c.input == unknown && (len(c.words) == 1 || c.words[1] == "-"):
		return "pipes into an interpreter"
	}
	return ""
}

// takesMany reports whether a command gets its files from a search, or takes all that a folder has.
func (c command) takesMany() bool {
	return c.bulk || slices.ContainsFunc(c.words[1:], func(word string) bool {
		return strings.Contains(word, listed) || path.Base(word) == "*" || strings.Contains(word, "**")
	})
}

func (r Rules) gitDanger(c command) string {
	// Git's own options come before the subcommand, and these take a value.
	at := 1
	for ; at < len(c.words) && strings.HasPrefix(c.words[at], "-"); at++ {
		if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree"}, c.words[at]) {
			at++
		}
	}
	if at >= len(c.words) {
		return ""
	}
	switch sub := (command{words: c.words[at:], bulk: c.bulk}); {
	case sub.name() == "push" && overwritesRemote(sub):
		return "overwrites or deletes history on a remote"
	case r.discardsWork(sub):
		return "discards work that is not committed"
	}
	return ""
}

func (r Rules) discardsWork(sub command) bool {
	forced := sub.hasOption("f", "--force")
	switch sub.name() {
	case "reset":
		return sub.hasOption("", "--hard")
	case "clean":
		return forced && !sub.hasOption("n", "--dry-run")
	case "checkout":
		return forced || r.checksOutFiles(sub)
	case "rm":
		return forced && !sub.hasOption("", "--cached") && !sub.hasOption("n", "--dry-run")
	case "checkout-index":
		return forced
	case "read-tree":
		return sub.hasOption("", "--reset") && sub.hasOption("u", "")
	case "switch":
		return forced || sub.hasOption("", "--discard-changes")
	case "restore":
		return sub.hasOption("W", "--worktree") || !sub.hasOption("S", "--staged")
	}
	return sub.has("stash drop") || sub.has("stash clear") || (sub.has("worktree remove") || sub.has("submodule deinit") || sub.has("submodule update")) && forced
}

// checksOutFiles tells `git checkout PATH`, which overwrites changes, from `git checkout BRANCH`, which refuses to.
func (r Rules) checksOutFiles(c command) bool {
	if dashes := slices.Index(c.words, "--"); dashes >= 0 {
		return dashes < len(c.words)-1 || c.bulk
	}
	if c.hasOption("bBt", "--orphan") || c.hasOption("", "--track") || c.hasOption("d", "--detach") {
		return false
	}
	operands := slices.DeleteFunc(slices.Clone(c.words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") && word != "-" })
	switch {
	case len(operands) > 1, c.takesMany(), c.hasOption("p", "--ours"), c.hasOption("", "--theirs"), c.hasPrefix("--pathspec-from-file"):
		return true
	case len(operands) == 0:
		return false
	}
	// No branch can have such a name.
	word := operands[0]
	if strings.ContainsAny(word, "*?[: ") || strings.HasSuffix(word, "/") || strings.IndexAny(word, "./~") == 0 {
		return true
	}
	var tracked, isBranch bool
	if r.isTracked != nil && !strings.Contains(word, unknown) {
		tracked, isBranch = r.isTracked(word)
	}
	// The repository may be another one, or on another machine. A version such as v1.2 or 1.x is no file's name.
	extension := strings.TrimPrefix(path.Ext(word), ".")
	return !isBranch && (tracked || extension != "" && extension != "x" && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == "")
}

func overwritesRemote(push command) bool {
	return push.hasPrefix("--force") || push.hasPrefix("+") || push.hasPrefix(":") || push.hasOption("fd", "--delete") || push.hasOption("", "--mirror")
}

func isDisk(file string) bool {
	return slices.ContainsFunc([]string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk"}, func(kind string) bool {
		return strings.HasPrefix(file, "/dev/"+kind)
	})
}

func isDiskOutput(word string) bool {
	file, isOutput := strings.CutPrefix(word, "of=")
	return isOutput && isDisk(file)
}

func (c command) hasPrefix(prefix string) bool {
	return slices.ContainsFunc(c.words[1:], func(word string) bool { return strings.HasPrefix(word, prefix) })
}

// hasOption looks for one of the letters in a group such as -fr, or for the long option, which may be cut short.
func (c command) hasOption(letters, long string) bool {
	for _, word := range c.words[1:] {
		switch {
		case word == "--":
			return false
		case strings.HasPrefix(word, "--"):
			if strings.HasPrefix(long, word) {
				return true
			}
		case strings.HasPrefix(word, "-") && strings.ContainsAny(word, letters):
			return true
		}
	}
	return false
}

// operands returns the arguments of a shell that are neither options nor the names that -o takes.
func (c command) operands() []string {
	var operands []string
	isOption := func(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") }
	for i, word := range c.words[1:] {
		if named := isOption(c.words[i]) && strings.HasSuffix(c.words[i], "o"); !named && !isOption(word) {
			operands = append(operands, word)
		}
	}
	return operands
}

func matches(pattern, word string) bool {
	matched, _ := path.Match(pattern, word) // a malformed pattern matches nothing
	return matched
}

// is reports whether the command is exactly a rule. A word that could mean anywhere matches none.
func (c command) is(rule string) bool {
	return slices.EqualFunc(strings.Fields(rule), c.words, func(pattern, word string) bool {
		return pattern == word || matches(pattern, word) && !strings.Contains(word, unknown) && !strings.Contains(word, "..") && !strings.HasPrefix(word, "~")
	})
}

// has reports whether the command has a rule's words in order.
func (c command) has(rule string) bool {
	patterns := strings.Fields(rule)
	if len(patterns) == 0 || !matches(patterns[0], c.name()) {
		return false
	}
	patterns = patterns[1:]
	for _, word := range c.words[1:] {
		if len(patterns) > 0 && matches(patterns[0], word) {
			patterns = patterns[1:]
		}
	}
	return len(patterns) == 0
}
