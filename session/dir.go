package session

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/internal/base/trash"
)

// ErrInUse is wrapped by the errors for a file that a [Session] has open.
var ErrInUse = errors.New("the session is open elsewhere")

// ProjectDir returns the folder for the sessions of a working directory, under
// the folder of all sessions, such as ~/.pi/agent/sessions.
func ProjectDir(root, cwd string) string {
	if strings.HasPrefix(cwd, "/") || strings.HasPrefix(cwd, `\`) {
		cwd = cwd[1:]
	}
	name := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(cwd)
	// No file system takes a longer name. The headers tell apart the directories that then share one.
	if excess := len(name) - (255 - len("----")); excess > 0 {
		name = strings.ToValidUTF8(name[excess:], "")
	}
	return filepath.Join(root, "--"+name+"--")
}

// files returns the session files in dir and in the folders directly below it.
func files(dir string) ([]string, error) {
	paths, folders, err := readDir(dir)
	for _, folder := range folders {
		below, _, _ := readDir(folder) // one closed folder must not hide the rest
		paths = append(paths, below...)
	}
	return paths, err
}

func readDir(dir string) (paths, folders []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.IsDir():
			folders = append(folders, path)
		case strings.HasSuffix(path, fileSuffix):
			paths = append(paths, path)
		case entry.Type() == fs.ModeSymlink:
			folders = append(folders, path)
		}
	}
	return paths, folders, err
}

// ReadHeader returns the header of a session file without reading the rest. Of
// one that is damaged, it has only the version and the id in the file's name.
func ReadHeader(path string) (Header, error) {
	start := headerSearch{path: path}
	_, err := eachLine(path, nil, start.next)
	if err == nil && !start.found {
		err = fmt.Errorf("%s is not a session file: its first line is no session header", path)
	}
	return start.header, err
}

// Latest returns the file in dir that was last written, or "" if there is
// none. Unless cwd is "" it passes over the sessions of other working
// directories, which can share a folder. It always passes over subagents' sessions.
func Latest(dir, cwd string) (string, error) {
	paths, _, err := readDir(dir)
	sortByWriting(paths)
	for _, path := range paths {
		header, err := ReadHeader(path)
		if err == nil && (cwd == "" || header.CWD == "" || sameDir(header.CWD, cwd)) && !isSubagents(path, header.ID) {
			return path, nil
		}
	}
	return "", err
}

// sortByWriting puts the file that was written last first.
func sortByWriting(paths []string) {
	modified := make(map[string]time.Time, len(paths))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			modified[path] = info.ModTime()
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(modified[b].Compare(modified[a]), cmp.Compare(b, a)) })
}

func sameDir(a, b string) bool {
	if filepath.Clean(a) == filepath.Clean(b) {
		return true
	}
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Find returns the file of the session with an id, or else of the only one
// whose id starts with it. It looks in dir and in the folders directly below.
func Find(dir, id string) (string, error) {
	paths, err := files(dir)
	if err != nil {
		return "", err
	}
	// A file's name usually ends in its id, which saves reading the others.
	for _, path := range paths {
		if idInName(path) == id && idInHeader(path) == id {
			return path, nil
		}
	}
	var matches []string
	for _, path := range paths {
		if found := idInHeader(path); id != "" && strings.HasPrefix(found, id) {
			if found == id {
				return path, nil
			}
			matches = append(matches, path)
		}
	}
	switch len(matches) {
	case 0:
		return "", fmt.Errorf("session %q: %w", id, ErrNotFound)
	case 1:
		return matches[0], nil
	}
	return "", fmt.Errorf("the ids of %d sessions start with %q, such as %s and %s", len(matches), id, idInHeader(matches[0]), idInHeader(matches[1]))
}

func idInHeader(path string) string {
	header, _ := ReadHeader(path) // what is no session has no id
	return header.ID
}

// Rename names the session in a file that no [Session] has open.
func Rename(path, name string) error {
	s, err := Open(path)
	if err != nil {
		return err
	}
	if s.writer.lock() {
		_, err = s.Append(&Name{name})
	} else {
		err = fmt.Errorf("rename %s: %w", path, ErrInUse)
	}
	return errors.Join(err, s.Close())
}

// Delete moves a session file that no [Session] has open to the user's trash.
func Delete(path string) error {
	if _, err := ReadHeader(path); err != nil {
		return err
	}
	if InUse(path) {
		return fmt.Errorf("delete %s: %w", path, ErrInUse)
	}
	return trash.Move(path)
}
