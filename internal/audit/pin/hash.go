package pin

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/textfile"
)

const hashPrefix = "sha256:"

// maxText is the size above which a file is hashed as it is, and not as text.
const maxText = 4 << 20

func hashText(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hashPrefix + hex.EncodeToString(sum[:16])
}

// hashFiles hashes files with their names below dir.
func hashFiles(dir string, paths []string) string {
	var listing []string
	for _, path := range paths {
		name, _ := below(dir, path)
		listing = append(listing, name+" "+hashFile(path))
	}
	slices.Sort(listing)
	return hashText(strings.Join(listing, "\n"))
}

// hashFile gives one hash to a text file whatever line ends git checked it out with.
func hashFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "unreadable"
	}
	file, err := os.Open(path)
	if err != nil {
		return "unreadable"
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, maxText)) // a read that fails shows as a changed hash
	if text := textfile.Decode(head); len(head) < maxText && !strings.ContainsAny(text, "\x00\uFFFD") {
		return hashText(text)
	}
	sum := sha256.New()
	_, _ = io.Copy(sum, io.MultiReader(bytes.NewReader(head), file))
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// hashFolder leaves out what tools generate and what is hidden, which differs between machines.
func hashFolder(dir string) string {
	dir = fspath.Real(dir)
	var paths []string
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // the function returns no error
		switch name := filepath.Base(path); {
		case err != nil:
		case path != dir && (strings.HasPrefix(name, ".") || name == "node_modules" || name == "__pycache__" || name == "package-lock.json"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			paths = append(paths, path)
		}
		return nil
	})
	return hashFiles(dir, paths)
}

var relativeImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:from|import|require)\s*\(?\s*["'](\.\.?/[^"']+)["']`)
})

// withImports returns an extension's entry point, the files that it imports by
// relative paths, and the package.json beside it, which names its dependencies.
func withImports(entry string) []string {
	files := []string{entry}
	for i := 0; i < len(files); i++ {
		source, _ := textfile.Read(files[i]) // hashFile marks what cannot be read
		for _, match := range relativeImport().FindAllStringSubmatch(source, -1) {
			if path := resolveImport(filepath.Join(filepath.Dir(files[i]), match[1])); path != "" && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	if manifest := filepath.Join(filepath.Dir(entry), "package.json"); isFile(manifest) {
		files = append(files, manifest)
	}
	return files
}

func resolveImport(path string) string {
	stem := strings.TrimSuffix(path, ".js")
	for _, candidate := range []string{path, stem + ".ts", stem + ".js", filepath.Join(path, "index.ts"), filepath.Join(path, "index.js")} {
		if isFile(candidate) {
			return candidate
		}
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
