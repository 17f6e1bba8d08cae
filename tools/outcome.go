package tools

import (
	"fmt"
	"os"
	"strings"

	"github.com/tau/tau/internal/base/proc"
)

// maxOutcome is how much of a command's output a program that calls bash gets: more than a model does.
const maxOutcome = 1 << 20

// bashOutcome is the result for programs, in the form of Pi's BashToolOutput.
type bashOutcome struct {
	Output          string  `json:"output"`
	Truncated       bool    `json:"truncated"`
	FullOutputPath  string  `json:"full_output_path,omitzero"`
	FullOutputError string  `json:"full_output_error,omitzero"`
	ExitCode        int     `json:"exit_code"`
	Seconds         float64 `json:"wall_time_seconds"`
}

func outcomeOf(tail proc.Tail, code int, seconds float64) bashOutcome {
	outcome := bashOutcome{tail.Text, tail.Truncated, tail.Path, tail.PathError, code, seconds}
	if tail.Path == "" || tail.PathError != "" {
		return outcome
	}
	if text, err := readEnds(tail.Path, tail.TotalBytes); err == nil {
		outcome.Output = strings.ToValidUTF8(text, "\uFFFD")
		if tail.TotalBytes <= maxOutcome {
			outcome.Truncated, outcome.FullOutputPath = false, ""
		}
	}
	return outcome
}

// readEnds returns a file of a known size, without its middle if it is over maxOutcome.
func readEnds(path string, size int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data := make([]byte, min(size, maxOutcome))
	if _, err := file.ReadAt(data, 0); err != nil || size <= maxOutcome {
		return string(data), err
	}
	head, end := data[:maxOutcome/2], data[maxOutcome/2:]
	_, err = file.ReadAt(end, int64(size-len(end)))
	return fmt.Sprintf("%s\n[%d bytes are left out]\n%s", head, size-maxOutcome, end), err
}
