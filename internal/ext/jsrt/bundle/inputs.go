package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// inputs maps each file that decided a build to a hash of its content, or to
// "" where it mattered that there was no such file. A path that ends in a
// separator stands for the list of scripts in that folder.
type inputs map[string]string

func (in inputs) unchanged() bool {
	for path, sum := range in {
		if checksum(readInput(path)) != sum {
			return false
		}
	}
	return true
}

func readInput(path string) ([]byte, error) {
	if !strings.HasSuffix(path, string(filepath.Separator)) {
		return os.ReadFile(path)
	}
	entries, err := os.ReadDir(path)
	var names []byte
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); slices.Contains(scriptExtensions(), ext) {
			names = append(append(names, entry.Name()...), 0)
		}
	}
	return names, err
}

func checksum(data []byte, err error) string {
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// recorder reads files for a build and notes them as its inputs.
type recorder struct {
	mu     sync.Mutex
	inputs inputs
}

func (r *recorder) read(path string) ([]byte, error) {
	data, err := readInput(path)
	sum := checksum(data, err)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inputs[path] = sum
	return data, err
}

// exists is like read for a file that many others depend on.
func (r *recorder) exists(path string) bool {
	r.mu.Lock()
	sum, seen := r.inputs[path]
	r.mu.Unlock()
	if seen {
		return sum != ""
	}
	_, err := r.read(path)
	return err == nil
}

// findUp reports whether dir or one of its parents holds the file name.
func (r *recorder) findUp(dir, name string) bool {
	for !r.exists(filepath.Join(dir, name)) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return false
		}
		dir = parent
	}
	return true
}
