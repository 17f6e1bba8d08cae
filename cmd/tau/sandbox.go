package main

import (
	"errors"

	"github.com/tau/tau/harness"
)

func sandboxCommands() []command { return nil }

func sandboxExtensions(a *arguments) ([]harness.Extension, error) {
	if a.sandbox {
		return nil, errors.New("this build has no sandbox")
	}
	return nil, nil
}
