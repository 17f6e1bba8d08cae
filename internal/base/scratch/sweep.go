package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// KeptDays is how long a file stays after its last change.
const KeptDays = 7

// ownerMark comes before the process ID in the name of a folder.
const ownerMark = ".p"

// Sweep removes what has not changed for [KeptDays]. What it cannot remove stays for the next time.
func Sweep() {
	limit := time.Now().AddDate(0, 0, -KeptDays)
	for _, dir := range Places() {
		if checkPrivate(dir) != nil {
			continue
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if !inUse(entry) && !changedSince(path, limit) {
				os.RemoveAll(path)
			}
		}
	}
}

// inUse reports whether an entry is a folder whose maker still runs. A folder
// that [Mkdir] did not make is shared by all processes, and is always in use.
func inUse(entry fs.DirEntry) bool {
	_, owner, _ := strings.Cut(entry.Name(), ownerMark)
	pid, err := strconv.Atoi(owner)
	return entry.IsDir() && (err != nil || running(pid))
}

// changedSince reports whether path, or anything below it, is newer than limit.
func changedSince(path string, limit time.Time) (changed bool) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(limit) {
			changed = true
			return fs.SkipAll
		}
		return nil
	})
	return changed
}
