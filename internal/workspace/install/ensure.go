package install

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/tau/tau/internal/workspace/pkgsource"
	"github.com/tau/tau/internal/workspace/resource"
)

// startupTimeout bounds the fetching of one package that the user did not ask for just now.
const startupTimeout = 5 * time.Minute

// Ensure fetches what [resource.Load] will need: configured packages that are
// missing, and the npm and git sources of -e. It starts no program when nothing
// is to do or PI_OFFLINE is set. progress may be nil.
func Ensure(ctx context.Context, opts resource.Options, progress io.Writer) []resource.Diagnostic {
	m := &Manager{Cwd: opts.Cwd, AgentDir: opts.AgentDir, Settings: opts.Settings, Env: opts.Env, Progress: progress}
	var problems []resource.Diagnostic
	warn := func(source, what string, err error) {
		problems = append(problems, resource.Diagnostic{Type: resource.Warning, Path: source, Message: what + ": " + err.Error()})
	}
	// Load reports the sources that cannot be parsed.
	entries, _ := resource.Packages(opts)
	if opts.Extensions.Only && opts.Skills.Only && opts.Prompts.Only && opts.Themes.Only {
		entries = nil
	}
	for _, entry := range entries {
		if entry.Parsed.Kind != pkgsource.Local && !entry.Shadowed && !isInstalled(entry.Root, entry.Parsed) {
			if err := m.fetchAtStartup(ctx, entry.Root, entry.Parsed, entry.Source); err != nil {
				warn(entry.Source, "cannot install", err)
			}
		}
	}
	for _, text := range opts.Extensions.Paths {
		source, err := pkgsource.Parse(text, opts.Cwd)
		if err != nil || source.Kind == pkgsource.Local {
			continue
		}
		cached := isInstalled(source.TrialRoot(), source)
		if cached && (m.offline() || source.ExactVersion() != "" || isCommitHash(source.Version)) {
			continue
		}
		if err := m.fetchAtStartup(ctx, source.TrialRoot(), source, text); err != nil && cached {
			warn(text, "using the cached copy", err)
		} else if err != nil {
			warn(text, "cannot fetch", err)
		}
	}
	return problems
}

func (m *Manager) fetchAtStartup(ctx context.Context, root string, source pkgsource.Source, text string) error {
	if interrupted(root, source) {
		m.say("Finishing an earlier change to %s", text)
		// Taking the lock waits for a change that is under way, and undoes one that was killed.
		if err := change(ctx, root, source, func(*guarded) error { return nil }); err != nil || isInstalled(root, source) {
			return err
		}
	}
	if m.offline() {
		return errors.New("offline mode is on")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startupTimeout, errors.New("no result in "+startupTimeout.String()))
	defer cancel()
	m.say("Fetching %s", text)
	return m.refresh(ctx, root, source)
}

func (m *Manager) offline() bool {
	return m.Env.IsOn("PI_OFFLINE")
}

func isCommitHash(ref string) bool {
	const shortest = 7
	return len(ref) >= shortest && strings.Trim(ref, "0123456789abcdef") == ""
}
