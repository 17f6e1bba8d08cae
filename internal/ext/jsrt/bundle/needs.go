package bundle

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// needsNode names what a bundle refers to and the embedded runtime lacks. It
// reads esbuild's output by plain searches, since that can be many megabytes.
func needsNode(code string) []string {
	needs := lackingBuiltins(code)
	needs = append(needs, binaries(code)...)
	needs = append(needs, localeNeeds(code)...)
	for use, global := range map[string]string{
		"WebAssembly.instantiate": "WebAssembly", "WebAssembly.compile": "WebAssembly", "new WebAssembly.": "WebAssembly", "new WebSocket(": "WebSocket",
	} {
		if strings.Contains(code, use) {
			needs = append(needs, global)
		}
	}
	return needs
}

// moduleNeed names one of Node's modules if any use of it is a reason to run on Node.
func moduleNeed(module string) []string {
	if betterOnNode(module) {
		return []string{"node:" + module}
	}
	return nil
}

// lackingBuiltins names the modules of Node, and their members, that code refers to and the embedded runtime lacks.
func lackingBuiltins(code string) (needs []string) {
	read := func(module, name string) {
		if lacking, _ := Lacks(module); slices.Contains(lacking, name) && !betterOnNode(module) {
			needs = append(needs, fmt.Sprintf("%s of node:%s", name, module))
		}
	}
	held := map[string][]string{} // the modules that an expression stands for, in one scope or another
	for before, after := range around(code, `__tau.require("node:`) {
		module, _, _ := strings.Cut(after, `"`)
		needs = append(needs, moduleNeed(module)...)
		// The call is within `var loader = __commonJS({`.
		holders, names := takers(code, lastWord(before[:max(strings.LastIndex(before, " = __commonJS("), 0)], ""))
		for _, holder := range holders {
			held[holder] = append(held[holder], module)
		}
		for _, name := range names {
			read(module, name)
		}
	}
	for before, after := range around(code, ".") {
		rest := strings.TrimSuffix(before, "()")
		start := len(rest) - len(lastWord(rest, ""))
		if modules := held[before[start:]]; !strings.HasSuffix(before[:start], ".") {
			for _, module := range modules {
				read(module, firstWord(strings.TrimPrefix(after, "default.")))
			}
		}
	}
	return needs
}

// takers returns the expressions that hold what the function loader returns, and the names that code destructures from it.
func takers(code, loader string) (holders, names []string) {
	holders = []string{loader + "()"}
	for before := range around(code, loader+"()") {
		target, assigned := strings.CutSuffix(strings.TrimSuffix(before, "__toESM("), " = ")
		if pattern, ok := strings.CutSuffix(target, "}"); ok && assigned {
			for member := range strings.SplitSeq(pattern[strings.LastIndexByte(pattern, '{')+1:], ",") {
				names = append(names, firstWord(strings.TrimSpace(member)))
			}
		} else if name := lastWord(target, ""); name != "" && assigned {
			holders = append(holders, name)
		}
	}
	slices.Sort(holders)
	return slices.Compact(holders), names
}

// binaries returns the addons and WebAssembly files that strings in code name.
func binaries(code string) (names []string) {
	for _, extension := range []string{".node", ".wasm"} {
		for before, after := range around(code, extension) {
			name := lastWord(before, ".-")
			// Without a folder, "x.node" is more often a property than a file.
			isPath := extension == ".wasm" || strings.HasSuffix(before, "/"+name)
			if name != "" && isPath && strings.IndexAny(after[:min(len(after), 1)], "\"'`") == 0 {
				names = append(names, name+extension)
			}
		}
	}
	return names
}

// around yields the text before and after each occurrence of mark.
func around(text, mark string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		for at := 0; ; at += len(mark) {
			found := strings.Index(text[at:], mark)
			if at += found; found < 0 || !yield(text[:at], text[at+len(mark):]) {
				return
			}
		}
	}
}

func isWordChar(r rune) bool {
	return r == '_' || r == '$' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func firstWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isWordChar))]
}

// lastWord returns the identifier at the end of text, counting the characters of also as part of one.
func lastWord(text, also string) string {
	return text[len(strings.TrimRightFunc(text, func(r rune) bool { return isWordChar(r) || strings.ContainsRune(also, r) })):]
}
