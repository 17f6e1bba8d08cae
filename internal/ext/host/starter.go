package host

import (
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
)

var (
	//go:embed starter.ts.txt
	starterCode string
	//go:embed starter.test.ts.txt
	starterTest string
)

// typesDir is the folder of a starter that holds a copy of the library for editors.
const typesDir = ".types"

// WriteTypes prints the declarations of the extension API, and what its packages export.
func WriteTypes(w io.Writer) error {
	files := Library().FS
	names, err := fs.Glob(files, "types/*.ts")
	if err != nil {
		return err
	}
	for _, name := range append(names, "pi-coding-agent/index.ts", "pi-ai/index.ts", "pi-tui/index.ts", "shell/index.ts") {
		source, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "// ---- %s\n%s\n", name, source); err != nil {
			return err
		}
	}
	return nil
}

// Starter is the source of a new extension.
type Starter struct {
	Code, Test string
	// Modules are the files that Code imports, by their paths from its folder.
	Modules map[string]string
}

// DefaultStarter returns a small extension with a command, a tool and a gate.
func DefaultStarter(name string) Starter {
	return Starter{Code: strings.ReplaceAll(starterCode, "NAME", name), Test: strings.ReplaceAll(starterTest, "NAME", name)}
}

// Write puts the starter in a new folder under root, and returns its entry file.
func (s Starter) Write(root, name string) (string, error) {
	// The name goes into that of a tool, which providers restrict.
	if !regexp.MustCompile(`^[A-Za-z][\w-]{0,49}$`).MatchString(name) {
		return "", fmt.Errorf("%q cannot name an extension: use a letter, then up to 49 letters, digits, - or _", name)
	}
	dir := filepath.Join(root, name)
	if err := os.MkdirAll(root, 0o777); err != nil {
		return "", err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return "", err
	}
	files, err := s.files()
	for file, content := range files {
		if err == nil {
			err = writeNew(filepath.Join(dir, filepath.FromSlash(file)), content)
		}
	}
	if err != nil {
		_ = os.RemoveAll(dir) // half a starter would fail to load
		return "", err
	}
	return filepath.Join(dir, "index.ts"), nil
}

func (s Starter) files() (map[string]string, error) {
	library := Library()
	paths := map[string][]string{}
	for specifier, file := range library.Modules {
		paths[specifier] = []string{"./" + path.Join(typesDir, file)}
	}
	config, err := jsonx.MarshalIndent(map[string]any{"compilerOptions": map[string]any{
		"strict": true, "noEmit": true, "target": "esnext", "module": "preserve", "allowImportingTsExtensions": true, "paths": paths,
	}, "include": []string{"**/*", typesDir + "/node.d.ts"}})
	if err != nil {
		return nil, err
	}
	files := map[string]string{
		"index.ts":               s.Code,
		"index.test.ts":          s.Test,
		"tsconfig.json":          string(config) + "\n",
		typesDir + "/.gitignore": "*\n",
		typesDir + "/node.d.ts":  "// Until @types/node is installed.\ndeclare module \"node:*\";\n",
	}
	maps.Copy(files, s.Modules)
	err = fs.WalkDir(library.FS, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := fs.ReadFile(library.FS, file)
		// Without Node's own types, a checker would find fault with the copy.
		files[path.Join(typesDir, file)] = "// @ts-nocheck\n" + string(source)
		return err
	})
	return files, err
}

func writeNew(file, content string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(content), 0o666)
}
