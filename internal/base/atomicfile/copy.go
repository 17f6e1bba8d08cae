package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tau/tau/internal/base/scratch"
)

// KeepCopy saves what the file at path holds in dir, or with "" in the private place
// for temporary files. The copy is on the disk when it returns, so the file may be replaced.
func KeepCopy(dir, path string, content []byte) (copyPath string, err error) {
	const maxName = 60
	name := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-') {
			return r
		}
		return '_' // so that the copy's name needs no quotes in a command
	}, filepath.Base(path))
	file, err := scratch.CreateIn(dir, "replaced-*-"+name[max(len(name)-maxName, 0):])
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}
