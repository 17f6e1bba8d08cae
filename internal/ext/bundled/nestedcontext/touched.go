package nestedcontext

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tau/tau/ai"
)

// maxWords bounds the words of one command that are taken for paths.
const maxWords = 200

// touched returns the absolute paths that calls name. Some may be of nothing that exists.
func touched(dir string, calls []ai.ToolCall) (paths []string) {
	for _, call := range calls {
		var input struct{ Path, Command string }
		_ = json.Unmarshal(call.Arguments, &input) // Arguments of another form name no path.
		if input.Path != "" {
			paths = append(paths, from(dir, strings.TrimPrefix(input.Path, "@")))
		}
		if call.Name == "bash" {
			paths = append(paths, pathsIn(dir, input.Command)...)
		}
	}
	return paths
}

// pathsIn follows cd, and takes the words with a slash for paths. A bare word,
// such as the test in "go test", too often only happens to be a folder's name.
func pathsIn(dir, script string) (paths []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			if len(node.Args) == 2 && node.Args[0].Lit() == "cd" {
				dir = from(dir, textOf(node.Args[1].Parts))
				paths = append(paths, dir)
			}
		case *syntax.Word:
			if text := textOf(node.Parts); strings.Contains(text, "/") && !strings.Contains(text, "\n") {
				paths = append(paths, from(dir, text))
			}
		}
		if len(paths) >= maxWords {
			break
		}
	}
	return paths
}

// textOf removes a word's quotes, and ends it before a part that only the running shell knows.
func textOf(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(textOf(part.Parts))
		default:
			return b.String()
		}
	}
	return b.String()
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
