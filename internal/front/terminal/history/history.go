// Package history keeps the user's prompts across restarts, in a JSON Lines file that several processes may share.
package history

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/jsonx"
)

const (
	// maxPrompt is the size, in bytes, of the longest prompt that is kept.
	maxPrompt = 32 << 10
	// maxFile is the size at which the file loses its older half.
	maxFile = 1 << 20
)

// An Entry is a prompt, and the folder in which it was sent.
type Entry struct {
	Dir  string `json:"dir"`
	Text string `json:"text"`
}

// File is the path of a history.
type File string

// In returns the history in the user's configuration folder.
func In(agentDir string) File { return File(filepath.Join(agentDir, "tau-history.jsonl")) }

// Read returns the prompts of dir and those of other folders, latest first and each once. It skips damaged lines.
func (f File) Read(dir string) (here, elsewhere []string, err error) {
	data, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	seen := map[Entry]bool{}
	for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		var entry Entry
		if jsonx.Unmarshal(line, &entry) != nil || entry.Text == "" {
			continue
		}
		list := &here
		if entry.Dir != dir {
			list, entry.Dir = &elsewhere, ""
		}
		if !seen[entry] {
			seen[entry], *list = true, append(*list, entry.Text)
		}
	}
	return here, elsewhere, err
}

// Add appends an entry, unless it is very long.
func (f File) Add(entry Entry) error {
	if len(entry.Text) > maxPrompt {
		return nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(string(f)), 0o700), f.trim()); err != nil {
		return err
	}
	file, err := os.OpenFile(string(f), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(jsonx.Must(entry), '\n'))
	return errors.Join(err, file.Close())
}

func (f File) trim() error {
	if info, err := os.Stat(string(f)); err != nil || info.Size() < maxFile {
		return nil
	}
	data, err := os.ReadFile(string(f))
	if err != nil {
		return err
	}
	_, newer, _ := bytes.Cut(data[len(data)/2:], []byte("\n"))
	return atomicfile.Write(string(f), newer, 0o600)
}
