package main

import (
	"context"
	"errors"
)

func runInteractive(context.Context, *arguments) error {
	return errors.New("this build has no terminal interface; use -p")
}
