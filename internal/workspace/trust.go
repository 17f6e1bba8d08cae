package workspace

import (
	"os"
	"path/filepath"

	"github.com/tau/tau/internal/workspace/config"
)

// applyTrust takes the command line's decision, or else a saved one, unless the matter is settled.
func (w *Workspace) applyTrust(flag *bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.decided:
	case flag != nil:
		w.decided = true
		w.Settings.SetTrusted(*flag)
	default:
		var saved config.Decision
		saved, w.trustErr = config.SavedTrust(w.AgentDir, w.Dir)
		w.Settings.SetTrusted(saved.Trusted)
		w.decided = saved != config.Decision{}
	}
}

// NeedsTrust lists what the project supplies. Claude Code's skills count only while something would read them.
func (w *Workspace) NeedsTrust() []config.Protected {
	found := config.NeedsTrust(w.Dir)
	if skills := filepath.Join(w.Dir, ".claude", "skills"); w.BuiltinEnabled("nested-context") {
		if _, err := os.Stat(skills); err == nil {
			found = append(found, config.Protected{Path: skills, Effect: "adds skills"})
		}
	}
	return found
}

// Undecided describes, a line each, the project's files that wait for a
// decision on trust. It returns nil if there are none or the matter is settled.
func (w *Workspace) Undecided() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.decided {
		return nil
	}
	var files []string
	for _, protected := range w.NeedsTrust() {
		files = append(files, protected.Path+": "+protected.Effect)
	}
	return files
}

// Distrusted reports whether trust was refused, or is needed and was not given.
// A project that has nothing to trust is never asked about, and is not distrusted.
func (w *Workspace) Distrusted() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.Settings.Trusted() && (w.decided || len(w.NeedsTrust()) > 0)
}

// Decide settles the project's trust for this process, and for later ones if
// remember is set. Settings and resources follow at once, extensions at their next load.
func (w *Workspace) Decide(trusted, remember bool) error {
	w.mu.Lock()
	w.decided = true
	w.mu.Unlock()
	if trusted != w.Settings.Trusted() {
		w.Settings.SetTrusted(trusted)
		w.LoadResources()
	}
	if !remember {
		return nil
	}
	return config.SaveTrust(w.AgentDir, w.Dir, config.Decision{Dir: w.Dir, Trusted: trusted})
}
