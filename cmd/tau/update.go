package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/internal/workspace"
)

const updateUsage = `Usage: tau update [SOURCE...] [options]

Brings packages to the newest version that their source allows. A pinned version, tag or commit stays.

  --extensions       All packages
  --models           The model catalogue
  --all              All packages, and say how to update Tau` + trustHelp

// selfUpdate is what stands in for it: Tau never replaces its own binary.
const selfUpdate = "Tau " + version.Tau + " does not update itself. In your clone of it, run: git pull && go install ./cmd/tau"

func runUpdate(ctx context.Context, args []string) error {
	// --extension only introduces a source, and --force concerns Pi's update of itself.
	p, err := parsePackageArguments("update", args, "--extensions", "--extension", "--models", "--all", "--self", "--force")
	if err != nil {
		return err
	}
	has := func(option string) bool { return slices.Contains(p.options, option) }
	sources := slices.DeleteFunc(slices.Clone(p.words), func(word string) bool { return word == "self" || word == "pi" || word == "tau" })
	if has("--extension") && len(sources) == 0 {
		return errors.New("--extension needs a value: SOURCE")
	}
	self := has("--self") || has("--all") || len(sources) < len(p.words)
	if has("--extensions") || has("--all") {
		sources = []string{""}
	}

	var failures []error
	if len(sources) > 0 {
		failures = append(failures, updatePackages(ctx, p, sources))
	}
	if has("--models") {
		failures = append(failures, updateModels(ctx))
	}
	switch {
	case len(failures) == 0:
		fmt.Println(selfUpdate + "\nFor packages, run: tau update --extensions")
	case self:
		fmt.Println(selfUpdate)
	}
	return errors.Join(failures...)
}

func updatePackages(ctx context.Context, p packageArguments, sources []string) error {
	m, err := p.manager()
	if err != nil {
		return err
	}
	for _, source := range sources {
		err = errors.Join(err, m.Update(ctx, source))
	}
	compileExtensions(ctx, m)
	return err
}

func updateModels(ctx context.Context) error {
	// A project's settings have no say in the user's lists of models.
	space, err := workspace.Open(workspace.Options{Trust: new(false)})
	if err != nil {
		return err
	}
	return errors.Join(space.RefreshModels(ctx, func(line string) { fmt.Println(line) })...)
}
