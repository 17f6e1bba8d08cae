package history

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/base/textfile"
)

// Drafts is the path of a folder with the texts that were not sent when their sessions ended.
type Drafts string

// DraftsIn returns the drafts in the user's configuration folder.
func DraftsIn(agentDir string) Drafts { return Drafts(filepath.Join(agentDir, "tau-drafts")) }

func (d Drafts) path(owner string) string {
	return filepath.Join(string(d), fmt.Sprintf("%.16x.txt", sha256.Sum256([]byte(owner))))
}

// Keep stores a draft for an owner, after any that is there.
func (d Drafts) Keep(owner, draft string) error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	return appendTo(d.path(owner), []byte(draft+draftEnd))
}

const draftEnd = "\n\n"

// Take returns and removes an owner's draft, which is "" if there is none.
func (d Drafts) Take(owner string) (string, error) {
	text, err := textfile.Read(d.path(owner))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return strings.TrimSuffix(text, draftEnd), os.Remove(d.path(owner))
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
