package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/workspace/config"
)

// UnusedNotices names the settings, and the tools in defaultTools, that have no
// effect. Pi reads the same files, so the user may well keep them: each is named
// once, and not at every start.
func (w *Workspace) UnusedNotices(isTool func(name string) bool) (notices []string) {
	for _, scope := range []config.Scope{config.User, config.Project} {
		file, unused := w.Settings.Path(scope), slices.Clone(w.Settings.Unused(scope))
		for _, entry := range w.Settings.Scoped(scope).DefaultTools {
			if name := strings.TrimPrefix(entry, "+"); slices.Contains(w.Settings.Get().DefaultTools, name) && !isTool(name) {
				unused = append(unused, fmt.Sprintf("the tool %q in defaultTools", name))
			}
		}
		if unused = slices.DeleteFunc(unused, func(what string) bool { return !markSaid(file + "\n" + what) }); len(unused) > 0 {
			notices = append(notices, fmt.Sprintf("%s: no effect in Tau: %s. This is said only once.", file, strings.Join(unused, ", ")))
		}
	}
	return notices
}

// markSaid records that something is said, and reports whether this is the first time. Without a cache folder it always is.
func markSaid(what string) (first bool) {
	dir, sum := filepath.Join(config.CacheDir(), "said"), sha256.Sum256([]byte(what))
	_ = os.MkdirAll(dir, 0o700)
	mark, err := os.OpenFile(filepath.Join(dir, hex.EncodeToString(sum[:12])), os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		mark.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}
