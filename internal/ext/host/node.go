package host

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

const installNode = "install Node.js 22 or later, so that `node` is on PATH"

// nodeMemoryFlag keeps V8 from growing its space for new objects to tens of megabytes while
// extensions load, which it would not give back. ts/host/node-channel.ts hides it from them.
const nodeMemoryFlag = "--max-semi-space-size=1"

// Node returns the path of the Node that runs the extensions, or "" if Tau's own runtime does or there are none.
func (h *Host) Node() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.process == nil {
		return ""
	}
	return h.process.plan.node
}

// chooseNode returns the path of Node if the scripts are to run on it, and the reason unless that is the setting.
func chooseNode(bundler *bundle.Bundler, setting string, scripts []script) (node, reason string, err error) {
	if setting == "embedded" {
		return "", "", nil
	}
	node, missing := exec.LookPath("node")
	switch {
	case setting == "node" && missing != nil:
		return "", "", errors.New(`tau.extensionRuntime is "node": ` + installNode)
	case setting == "node":
		return node, "", nil
	case missing == nil:
		reason = needForNode(bundler, scripts)
	}
	if reason == "" {
		return "", "", nil // Without Node too: much of what code refers to never runs. If it does, noteGap says so.
	}
	return node, reason, nil
}

// needForNode names the first script that refers to something which only Node has.
// The runtime cannot change later, so what an import() may load counts as well. Learning
// that takes a build of each part, which is put off until no script has a need of its own.
func needForNode(bundler *bundle.Bundler, scripts []script) string {
	for _, s := range scripts {
		if len(s.NeedsNode) > 0 {
			return s.describe(s.NeedsNode)
		}
	}
	for _, s := range scripts {
		for part := range bundler.Parts(s.Bundle) {
			if len(part.NeedsNode) > 0 {
				return s.describe(part.NeedsNode)
			}
		}
	}
	return ""
}

func (s script) describe(needs []string) string {
	const most = 3
	if len(needs) > most {
		needs = append(needs[:most:most], "more")
	}
	return fmt.Sprintf("%s refers to %s", s.source.Path, strings.Join(needs, ", "))
}
