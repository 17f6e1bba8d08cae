package main

import "github.com/tau/tau/harness"

func extensionCommands() []command { return nil }

func scriptExtensions(*arguments) ([]harness.Extension, error) { return nil, nil }
