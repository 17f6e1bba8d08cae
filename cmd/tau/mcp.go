package main

import "github.com/tau/tau/harness"

func mcpCommands() []command { return nil }

func mcpExtensions(*arguments) ([]harness.Extension, error) { return nil, nil }
