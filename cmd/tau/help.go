package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/tui/fuzzy"
	"github.com/tau/tau/internal/tui/text"
)

const introduction = `Tau is a coding agent for the terminal.

Usage:
  tau [options] [@FILE...] [MESSAGE...]
  tau COMMAND [arguments]

Examples:
  tau                                  Work in this folder
  tau -c                               Go on with its latest session
  git diff | tau -p "Review this"      Answer once and exit
`

// versionLine gives a program that asks for "pi --version" the bare number that it expects.
func versionLine() string {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "pi" {
		return version.Pi
	}
	return fmt.Sprintf("tau %s (Pi %s interfaces)", version.Tau, version.Pi)
}

func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }

func printHelp(a *arguments, s *harness.Session) error {
	table := newTable()
	fmt.Fprint(table, introduction+"\nCommands (each has its own --help):\n")
	for _, c := range listedCommands() {
		fmt.Fprintf(table, "  %s\t%s\n", c.name, c.summary)
	}
	groups := a.flagGroups()
	if added := extensionFlags(s); len(added) > 0 {
		groups = append(groups, flagGroup{"Extensions", added})
	}
	for _, group := range groups {
		fmt.Fprintf(table, "\n%s:\n", group.title)
		for _, f := range group.flags {
			fmt.Fprintf(table, "  %s\t%s\n", f.spelling(), f.description())
		}
	}
	fmt.Fprintln(table, "\nThe manual is built in: tau docs")
	return table.Flush()
}

func extensionFlags(s *harness.Session) []flag {
	var flags []flag
	own := new(arguments).flags()
	for _, added := range s.Flags() {
		if _, listed := findFlag(own, "--"+added.Name); listed {
			continue
		}
		f := flag{long: text.Sanitize(added.Name), help: text.Sanitize(added.Description)}
		if !added.Boolean {
			f.value = "VALUE"
		}
		flags = append(flags, f)
	}
	return flags
}

func (f flag) spelling() string {
	spelling := strings.TrimSpace("--" + f.long + " " + f.value)
	if f.short != "" {
		return "-" + f.short + ", " + spelling
	}
	return spelling
}

func (f flag) description() string {
	if f.choices == nil {
		return f.help
	}
	return f.help + " (" + strings.Join(f.choices, ", ") + ")"
}

func listModels(a *arguments, s *harness.Session) error {
	available := s.Models()
	if len(available) == 0 {
		return harness.ErrNoModel
	}
	models := searchModels(available, *a.listModels)
	if len(models) == 0 {
		headless.Warn(os.Stderr, fmt.Sprintf("no model matches %q", *a.listModels))
		return nil
	}
	slices.SortFunc(models, func(a, b *ai.Model) int { return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.ID, b.ID)) })
	table := newTable()
	fmt.Fprintln(table, "provider\tmodel\tcontext\tmax-out\tthinking\timages")
	yesNo := map[bool]string{true: "yes", false: "no"}
	for _, m := range models {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", text.Sanitize(m.Provider), text.Sanitize(m.ID),
			roundCount(m.ContextWindow), roundCount(m.MaxTokens), yesNo[m.Reasoning], yesNo[m.AcceptsImages()])
	}
	return table.Flush()
}

// searchModels returns the models that have every word of a search or, if there are none, its letters in order.
func searchModels(available []*ai.Model, search string) []*ai.Model {
	terms := strings.Fields(strings.ToLower(search))
	models := slices.DeleteFunc(slices.Clone(available), func(m *ai.Model) bool {
		name := strings.ToLower(m.Ref() + " " + m.Name)
		return slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(name, term) })
	})
	if len(models) == 0 {
		return fuzzy.Filter(available, search, (*ai.Model).Ref)
	}
	return models
}

func roundCount(n int) string {
	scaled := func(unit float64) string { return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/unit), ".0") }
	switch {
	case n >= 1e6:
		return scaled(1e6) + "M"
	case n >= 1e3:
		return scaled(1e3) + "K"
	}
	return strconv.Itoa(n)
}
