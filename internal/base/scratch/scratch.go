// Package scratch is the one place for what Tau keeps only for a while: the
// output of commands, the old content of replaced files, and other temporary
// files. Only the user can enter it, and [Sweep] removes what has grown old.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// Dir returns the folder, and makes it if need be.
//
// It lies in the user's cache, which outlasts a restart of the machine, because
// a replaced file may have no other copy. Where the cache cannot be written, as
// in many containers, it lies in the system's temporary folder.
func Dir() (string, error) {
	var errs []error
	for _, dir := range Places() {
		err := makePrivate(dir)
		if err == nil {
			return dir, nil
		}
		errs = append(errs, err)
	}
	return "", fmt.Errorf("there is no place for temporary files: %w", errors.Join(errs...))
}

// Places returns the paths that [Dir] chooses from. They need not exist.
// They hold files of all the user's projects, so a sandbox hides them.
func Places() []string {
	temp := filepath.Join(os.TempDir(), "tau-"+strconv.Itoa(os.Getuid()))
	if cache, err := os.UserCacheDir(); err == nil {
		return []string{filepath.Join(cache, "tau", "scratch"), temp}
	}
	return []string{temp}
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return checkPrivate(dir)
}

// Create makes a new file in [Dir]. The pattern is that of [os.CreateTemp].
func Create(pattern string) (*os.File, error) { return CreateIn("", pattern) }

// CreateIn is [Create] for a caller that may have a folder of its own. An empty dir means [Dir].
func CreateIn(dir, pattern string) (_ *os.File, err error) {
	if dir == "" {
		if dir, err = Dir(); err != nil {
			return nil, err
		}
	}
	return os.CreateTemp(dir, pattern)
}

// Save writes data to a new file in [Dir] and returns its path.
func Save(pattern string, data []byte) (path string, err error) {
	file, err := Create(pattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// Mkdir makes a new folder in [Dir], whose name starts with kind. The name ends
// with this process's ID, so that [Sweep] spares the folder while it is in use.
func Mkdir(kind string) (path string, err error) {
	for _, dir := range Places() { // the first may be there already, on a disk that is now full
		if err = makePrivate(dir); err != nil {
			continue
		}
		if path, err = os.MkdirTemp(dir, kind+"-*"+ownerMark+strconv.Itoa(os.Getpid())); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no place for temporary files: %w", err)
}
