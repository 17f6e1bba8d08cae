package codemode

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tau/tau/internal/base/jsonx"
)

const (
	optionsMark   = "// @options:"
	defaultTokens = 10_000
	charsPerToken = 4
)

// options are what a script's first line may set.
type options struct {
	maxOutput int           // bytes
	timeout   time.Duration // 0 is none
}

func parseOptions(code string) (options, error) {
	parsed := options{maxOutput: defaultTokens * charsPerToken}
	switch trimmed := strings.TrimSpace(code); {
	case trimmed == "":
		return parsed, errors.New("the code is empty")
	case strings.HasPrefix(trimmed, "```"):
		return parsed, errors.New("send the JavaScript alone, without a code fence")
	}
	for i, line := range strings.Split(code, "\n") {
		written, found := strings.CutPrefix(strings.TrimSpace(line), optionsMark)
		if found && i > 0 {
			return parsed, fmt.Errorf("%q must be on the first line, but is on line %d", optionsMark, i+1)
		}
		if found {
			if err := parsed.read(written); err != nil {
				return parsed, err
			}
		}
	}
	return parsed, nil
}

func (o *options) read(written string) error {
	var given map[string]float64
	if err := jsonx.Unmarshal([]byte(written), &given); err != nil {
		return fmt.Errorf("%q takes a JSON object of numbers", optionsMark)
	}
	for name, value := range given {
		switch {
		case name != "max_output_tokens" && name != "timeout_ms":
			return fmt.Errorf("the options are max_output_tokens and timeout_ms, not %s", name)
		case value < 1 || value > 1<<31:
			return fmt.Errorf("the option %s must be between 1 and %d", name, 1<<31)
		case name == "timeout_ms":
			o.timeout = time.Duration(value) * time.Millisecond
		default:
			o.maxOutput = int(value) * charsPerToken
		}
	}
	return nil
}
