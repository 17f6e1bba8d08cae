package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/ext/bundled/until"
)

// budgetArguments are the values of --max-turns and --max-cost as they were typed, or nil.
type budgetArguments struct{ turns, cost *string }

// finishFlags are the options that say when a run ends.
func (a *arguments) finishFlags() []flag {
	return []flag{
		{"max-turns", "", "N", nil, "Stop and fail if a message needs more than N replies", func(n string) { a.budget.turns = &n }},
		{"max-cost", "", "DOLLARS", nil, "Stop and fail when this much is spent", func(dollars string) { a.budget.cost = &dollars }},
		{until.Name, "", "COMMAND", nil, "Keep the model working until this command passes", a.forExtension(until.Name)},
	}
}

// checkFinish applies those options. It refuses an empty or zero value, as from
// a script's unset variable, which would otherwise mean no limit and no check.
func (a *arguments) checkFinish() error {
	if text := a.budget.turns; text != nil {
		turns, err := strconv.Atoi(*text)
		if err != nil || turns < 1 {
			return fmt.Errorf("--max-turns needs a whole number above 0, not %q", *text)
		}
		a.options.MaxTurns = turns
	}
	if text := a.budget.cost; text != nil {
		cost, err := strconv.ParseFloat(strings.TrimPrefix(*text, "$"), 64)
		if err != nil || cost <= 0 || math.IsNaN(cost) || math.IsInf(cost, 0) {
			return fmt.Errorf("--max-cost needs an amount of dollars above 0, such as 2.50, not %q", *text)
		}
		a.options.MaxCost = cost
	}
	if command, given := a.options.Flags[until.Name]; given && (strings.TrimSpace(command) == "" || isOption(command)) {
		return errors.New("--until needs a command, such as --until 'make test'")
	}
	return nil
}
