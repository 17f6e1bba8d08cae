package main

import (
	"fmt"
	"slices"
	"strings"
)

// parseOptions applies a subcommand's options, wherever they stand before "--",
// and returns the other arguments.
func parseOptions(args []string, flags ...flag) (words []string, err error) {
	for len(args) > 0 {
		switch name, _, _ := strings.Cut(args[0], "="); {
		case args[0] == "--":
			return append(words, args[1:]...), nil
		case !isOption(args[0]):
			words, args = append(words, args[0]), args[1:]
		case !slices.ContainsFunc(flags, func(f flag) bool { return name == "--"+f.long || name == "-"+f.short }):
			return nil, fmt.Errorf("unknown option %s; --help lists them", name)
		default:
			if args, err = new(arguments).parseOption(flags, args[0], args[1:]); err != nil {
				return nil, err
			}
		}
	}
	return words, nil
}
