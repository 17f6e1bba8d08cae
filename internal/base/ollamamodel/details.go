// Package ollamamodel reads what Ollama's /api/show says about a model.
package ollamamodel

import (
	"cmp"
	"os"
	"strconv"
	"strings"
)

// modestWindow is asked for where the user has set none. A model's maximum can take far more memory than its weights.
const modestWindow = 32_768

// Details is the answer of /api/show.
type Details struct {
	Parameters   string         `json:"parameters"`
	Capabilities []string       `json:"capabilities"`
	Info         map[string]any `json:"model_info"`
	RemoteHost   string         `json:"remote_host"`
}

// InCloud reports whether the server only passes requests for the named model on.
func (d Details) InCloud(name string) bool {
	return d.RemoteHost != "" || strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}

// Maximum returns the largest window that the model takes, or zero if that is unknown.
func (d Details) Maximum() int {
	architecture, _ := d.Info["general.architecture"].(string)
	trained, _ := d.Info[architecture+".context_length"].(float64)
	return int(trained)
}

// Window returns the window to ask for: the one that the user has set in Ollama, or else a modest one.
func (d Details) Window() int {
	wanted, _ := strconv.Atoi(os.Getenv("OLLAMA_CONTEXT_LENGTH"))
	for line := range strings.Lines(d.Parameters) {
		if value, ok := strings.CutPrefix(line, "num_ctx"); ok {
			wanted, _ = strconv.Atoi(strings.TrimSpace(value))
		}
	}
	wanted = cmp.Or(max(wanted, 0), modestWindow)
	return min(wanted, cmp.Or(d.Maximum(), wanted))
}
