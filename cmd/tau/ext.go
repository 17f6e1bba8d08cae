package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/ext/bundled"
	"github.com/tau/tau/internal/ext/exttest"
	"github.com/tau/tau/internal/ext/host"
	"github.com/tau/tau/internal/workspace/config"
)

func extCommand() command {
	return command{name: "ext", summary: "Start or test a TypeScript extension", run: runExt, usage: `
Usage: tau ext new [NAME] [--from BUNDLED] [-l]
       tau ext test [-e EXTENSION]... [FILE|FOLDER]...

new makes a working extension among the user's, with a test and with types for an editor.

  --from BUNDLED  Start from a copy of a bundled extension: ` + strings.Join(bundled.Names(), ", ") + `
  -l, --local     Put it in this project's .pi/extensions instead

test runs test files, or each *.test.ts in a folder, with a scripted model and scripted answers.

  -e, --extension EXTENSION  The one to test, in place of NAME.ts or index.ts beside NAME.test.ts`}
}

func runExt(ctx context.Context, argv []string) error {
	var local bool
	var from string
	var extensions []string
	flags := []flag{
		{long: "local", short: "l", set: on(&local)},
		{long: "from", value: "BUNDLED", choices: bundled.Names(), set: into(&from)},
		{long: "extension", short: "e", value: "EXTENSION", set: each(&extensions)},
	}
	words, err := parseOptions(argv, flags...)
	switch {
	case err != nil:
		return err
	case len(words) > 0 && words[0] == "test":
		return testExtensions(ctx, words[1:], extensions)
	case len(words) == 2 && words[0] == "new":
		return newExtension(words[1], from, local)
	case len(words) == 1 && words[0] == "new" && from != "":
		return newExtension(from, from, local)
	}
	return errors.New("usage: tau ext new NAME, or tau ext test FILE; see tau ext --help")
}

func newExtension(name, from string, local bool) error {
	root := config.AgentDir()
	if local {
		root = config.ProjectDir(".")
	}
	starter := host.DefaultStarter(name)
	if from != "" {
		starter.Code, starter.Test, starter.Modules = bundled.Read(from)
	}
	entry, err := starter.Write(filepath.Join(root, "extensions"), name)
	if err == nil {
		fmt.Printf("Made %s\nStart Tau or type /reload to use it. Its tests run with: tau ext test %s\nThe guide is: tau docs extensions\n", entry, filepath.Dir(entry))
	}
	return err
}

func testExtensions(ctx context.Context, paths, extensions []string) error {
	files, err := testFiles(paths)
	if err != nil {
		return err
	}
	runner := &exttest.Runner{Out: os.Stdout, WorkspaceOf: app.WorkspaceOf}
	for _, file := range files {
		subjects, err := subjectsOf(file, extensions)
		if err != nil {
			return err
		}
		if err := runner.Run(ctx, file, subjects); err != nil {
			return err
		}
	}
	if fmt.Printf("%d passed, %d failed\n", runner.Passed, runner.Failed); runner.Failed > 0 {
		return exitCode(1)
	}
	return nil
}

func testFiles(paths []string) (files []string, err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if info, err := os.Stat(path); err != nil {
			return nil, err
		} else if !info.IsDir() {
			files = append(files, testsOf(path))
			continue
		}
		names, _ := fs.Glob(os.DirFS(path), "*.test.ts") // the patterns are valid
		if len(names) == 0 {
			names, _ = fs.Glob(os.DirFS(path), "*/*.test.ts") // a folder of extensions
		}
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no *.test.ts", path)
		}
		for _, name := range names {
			files = append(files, filepath.Join(path, name))
		}
	}
	return files, nil
}

// testsOf lets an extension's own file stand for the tests beside it.
func testsOf(file string) string {
	tests := strings.TrimSuffix(file, ".ts") + ".test.ts"
	if _, err := os.Stat(tests); err == nil {
		return tests
	}
	return file
}

// subjectsOf returns the extensions that a test file is about, in a form that holds in any folder.
func subjectsOf(file string, given []string) ([]string, error) {
	if len(given) > 0 {
		return app.AbsoluteSources(given), nil
	}
	for _, candidate := range []string{strings.TrimSuffix(file, ".test.ts") + ".ts", filepath.Join(filepath.Dir(file), "index.ts")} {
		if _, err := os.Stat(candidate); err == nil && candidate != file {
			return []string{candidate}, nil
		}
	}
	return nil, fmt.Errorf("there is no extension beside %s; name one with -e", file)
}
