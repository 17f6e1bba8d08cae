package workspace

import (
	"cmp"
	"os"
	"regexp"
	"strings"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/resource"
)

// MissingExtensions returns the faults that keep Tau from even finding an
// extension, or another restraint on the tools, that the user asked for. Each has a path.
func (w *Workspace) MissingExtensions() (missing []resource.Diagnostic) {
	for _, diagnostic := range w.Resources().Diagnostics {
		if diagnostic.Type == resource.Error || diagnostic.HidesExtensions && !w.flags.NoExtensions {
			diagnostic.Path = cmp.Or(diagnostic.Path, "an extension")
			missing = append(missing, diagnostic)
		}
	}
	// These settings hold what may restrain the tools.
	names := "sandbox|defaultTools"
	if !w.flags.NoExtensions {
		names += "|extensions|packages"
	}
	for _, problem := range w.Settings.Problems() {
		for _, scope := range []config.Scope{config.User, config.Project} {
			path := w.Settings.Path(scope)
			if _, message, found := strings.Cut(problem.Error(), path); found && path != "" && concerns(path, message, names) {
				missing = append(missing, resource.Diagnostic{Path: "a setting in " + path, Message: message})
			}
		}
	}
	return missing
}

// concerns reports whether a problem of a settings file costs one of the settings that the pattern names matches.
func concerns(path, problem, names string) bool {
	if _, err := jsonfile.Load(path); err == nil {
		return regexp.MustCompile(`(line \d+: (tau\.)?|did you mean ")(` + names + `)\b`).MatchString(problem)
	}
	// The whole file is out of use, and only its text can say what it was meant to hold. An empty list of resources is no loss.
	text, err := textfile.Read(path)
	if err != nil {
		_, err = os.Lstat(path)
		return err == nil // it is there, and may hold anything
	}
	text = regexp.MustCompile(`"(extensions|packages)"\s*:\s*\[\s*\]`).ReplaceAllString(text, "")
	return regexp.MustCompile(`\b(` + names + `)\b`).MatchString(text)
}
