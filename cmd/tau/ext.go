package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/tshost"
)

func extCommand() command {
	return command{name: "ext", summary: "Start a new TypeScript extension", run: runExt, usage: `
Usage: tau ext new NAME [-l]

Makes a working extension among the user's, with types for an editor.

  -l, --local  Put it in this project's .pi/extensions instead`}
}

func runExt(_ context.Context, args []string) error {
	isLocal := func(arg string) bool { return arg == "-l" || arg == "--local" }
	root := config.AgentDir()
	if slices.ContainsFunc(args, isLocal) {
		root = config.ProjectDir(".")
	}
	if args = slices.DeleteFunc(args, isLocal); len(args) != 2 || args[0] != "new" {
		return errors.New("usage: tau ext new NAME [-l]")
	}
	entry, err := tshost.NewStarter(filepath.Join(root, "extensions"), args[1])
	if err != nil {
		return err
	}
	fmt.Printf("Made %s\nStart Tau or type /reload, then try /%s. The guide is: tau docs extensions\n", entry, args[1])
	return nil
}
