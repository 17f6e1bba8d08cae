package main

import "github.com/tau/tau/harness"

func packageCommands() []command { return nil }

func packageExtensions(*arguments) ([]harness.Extension, error) { return nil, nil }
